from hypothesis import given
from hypothesis import strategies as st

from advsrl_plugin.data.equal_batches import recut
from advsrl_plugin.data.sampler import within_budget


@given(st.lists(st.tuples(st.sampled_from([1, 3, 7, 40]), st.integers(1, 3)), max_size=40))
def test_batches_keep_the_order_and_the_budget_with_their_padding(members):
    lengths, copies = ([member[n] for member in members] for n in (0, 1))
    batches = list(within_budget(range(len(members)), lengths, 60, copies))
    assert [n for batch in batches for n in batch] == list(range(len(members)))
    for batch in (batch for batch in batches if len(batch) > 1):
        assert sum(lengths[n] * copies[n] for n in batch) <= 60
        assert sum(copies[n] for n in batch) * max(lengths[n] for n in batch) <= 120


def test_one_long_sentence_does_not_pad_many_short_ones():
    assert list(map(len, within_budget(range(256), [7] * 255 + [600], 2500))) == [255, 1]


@given(st.lists(st.integers(1, 6), min_size=1, max_size=12), st.data())
def test_recutting_gives_the_count_and_keeps_each_member_in_order(sizes, data):
    members = iter(range(sum(sizes)))
    count = data.draw(st.integers(1, sum(sizes)))
    batches = recut([[next(members) for _ in range(size)] for size in sizes], count)
    assert len(batches) == count
    assert all(batches)
    assert [n for batch in batches for n in batch] == list(range(sum(sizes)))
