from riftwatch.support.threads import in_groups


def test_a_first_item_that_is_too_large_is_a_group_of_its_own():
    values = [b"x" * size for size in [9, 2, 3, 1]]
    assert list(in_groups(values, len, 5)) == [values[:1], values[1:3], values[3:]]
