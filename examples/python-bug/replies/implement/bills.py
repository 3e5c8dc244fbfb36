def split_bill(cents: int, people: int) -> list[int]:
    """Return each person's share of a bill, in cents. The first people pay the odd cents."""
    if people < 1:
        raise ValueError("a bill needs at least one person")
    share, odd_cents = divmod(cents, people)
    return [share + 1] * odd_cents + [share] * (people - odd_cents)
