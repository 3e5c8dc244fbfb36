def split_bill(cents: int, people: int) -> list[int]:
    """Return each person's share of a bill, in cents."""
    if people < 1:
        raise ValueError("a bill needs at least one person")
    return [cents // people] * people
