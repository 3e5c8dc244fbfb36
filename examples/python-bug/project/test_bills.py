import unittest

from bills import split_bill


class SplitBillTest(unittest.TestCase):
    def test_splits_evenly(self):
        self.assertEqual(split_bill(900, 3), [300, 300, 300])

    def test_needs_a_person(self):
        with self.assertRaises(ValueError):
            split_bill(900, 0)
