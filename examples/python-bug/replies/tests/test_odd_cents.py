import unittest

from bills import split_bill


class OddCentsTest(unittest.TestCase):
    def test_first_person_pays_the_odd_cent(self):
        self.assertEqual(split_bill(1000, 3), [334, 333, 333])

    def test_fewer_cents_than_people(self):
        self.assertEqual(split_bill(2, 4), [1, 1, 0, 0])
