import pytest

from advsrl.roles import base_role, is_core, is_modifier, long_role, short_role


@pytest.mark.parametrize(
    ("short", "long", "base", "kind"),
    [
        ("A0", "ARG0", "A0", "core"),
        ("AA", "ARGA", "AA", "core"),
        ("R-A5", "R-ARG5", "A5", "core"),
        ("AM-TMP", "ARGM-TMP", "AM-TMP", "modifier"),
        ("C-AM-LOC", "C-ARGM-LOC", "AM-LOC", "modifier"),
        ("AM", "ARGM", "AM", None),
        ("A1-DSP", "ARG1-DSP", "A1-DSP", None),
        ("C-V", "C-V", "V", None),
        *((role, role, role, None) for role in ("ACT", "AIM", "Agent", "arg0-agt", "Co-resident")),
    ],
)
def test_both_spellings(short, long, base, kind):
    assert base_role(short) == base
    for role in (short, long):
        assert (short_role(role), long_role(role)) == (short, long)
        assert (is_core(role), is_modifier(role)) == (kind == "core", kind == "modifier")
