"""The lemmas of English irregular verbs.

A corpus has too few of each form to teach its suffix rule. Many forms are also another predicate,
as "shot" is a noun and "fell" is what one does to a tree, and the rule that changes nothing wins.
"""

from collections.abc import Iterator, Sequence

from advsrl.lexicon import spelling

_VERBS = """
    arise arose arisen, awake awoke awoken, bear bore borne, beat beaten, become became,
    begin began begun, bend bent, beseech besought, bind bound, bite bit bitten, bleed bled,
    blow blew blown, break broke broken, breed bred, bring brought, build built, burn burnt,
    buy bought, catch caught, choose chose chosen, cling clung, come came, creep crept,
    deal dealt, dig dug, dive dove, do did done, draw drew drawn, dream dreamt,
    drink drank drunk, drive drove driven, dwell dwelt, eat ate eaten, fall fell fallen,
    feed fed, feel felt, fight fought, find found, flee fled, fling flung, fly flew flown,
    forbid forbade forbidden, forget forgot forgotten, forgive forgave forgiven,
    forsake forsook forsaken, freeze froze frozen, get got gotten, give gave given,
    go went gone, grind ground, grow grew grown, hang hung, hear heard, hew hewn,
    hide hid hidden, hold held, keep kept, kneel knelt, know knew known, lay laid, lead led,
    lean leant, leap leapt, learn learnt, leave left, lend lent, lie lay lain lying, light lit,
    lose lost, make made, mean meant, meet met, mow mown, pay paid, plead pled, prove proven,
    ride rode ridden, ring rang rung, rise rose risen, run ran, say said, see saw seen,
    seek sought, sell sold, send sent, sew sewn, shake shook shaken, shear shorn, shine shone,
    shoot shot, show shown, shrink shrank shrunk, sing sang sung, sink sank sunk, sit sat,
    slay slew slain, sleep slept, slide slid, sling slung, slink slunk, smell smelt,
    smite smote smitten, sneak snuck, sow sown, speak spoke spoken, speed sped, spell spelt,
    spend spent, spill spilt, spin spun, spit spat, spoil spoilt, spring sprang sprung,
    stand stood, steal stole stolen, stick stuck, sting stung, stink stank stunk, strew strewn,
    stride strode, strike struck stricken, string strung, strive strove striven,
    swear swore sworn, sweep swept, swell swollen, swim swam swum, swing swung,
    take took taken, teach taught, tear tore torn, tell told, think thought, thrive throve,
    throw threw thrown, tread trod trodden, wake woke woken, wear wore worn, weave wove woven,
    weep wept, win won, wind wound, wring wrung, write wrote written
"""
_LEMMAS = {form: lemma for lemma, *forms in map(str.split, _VERBS.split(",")) for form in forms}
_LEMMAS |= {"its": "be", "gim": "give", "lem": "let"}  # for "it's", and from "gimme" and "lemme"
_PREFIXES = ("be", "fore", "mis", "out", "over", "re", "un", "under", "up", "with")
_ALSO_INFINITIVES = {"bore", "bound", "fell", "found", "ground", "lay", "saw", "smelt", "wound"}
_BEFORE_INFINITIVE = frozenset(
    "to can ca could may might must shall should will wo 'll would do does did".split()  # noqa: SIM905
)
_AFTER_LIE = frozenset(
    "across at before behind beneath between beyond by in on still there under upon with".split()  # noqa: SIM905
)


def irregular_lemma(form: str, words: Sequence[str], position: int) -> str | None:
    """For a verb at `position` in `words`. "To found" is its own verb, unlike "they found"."""
    if form in _ALSO_INFINITIVES:
        before = spelling(words[max(position - 2, 0) : position]).split()
        before = [word for word in before if word not in ("not", "n't", "never")]
        if not _BEFORE_INFINITIVE.isdisjoint(before[-1:]):
            return form
    if form == "lay" and spelling(words[position + 1 : position + 2]) not in _AFTER_LIE:
        return None  # the only one whose two readings are both common
    return _LEMMAS.get(form)


def possible_lemmas(form: str) -> Iterator[str]:
    """What `form` is if it is an irregular verb, with or without a prefix as in "withheld"."""
    for prefix in ("", *_PREFIXES):
        if form.startswith(prefix) and (lemma := _LEMMAS.get(form.removeprefix(prefix))):
            yield prefix + lemma
