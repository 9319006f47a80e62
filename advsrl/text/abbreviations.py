"""Abbreviations that are written with a full stop, by what may follow them."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _capitalised_too(text: str) -> frozenset[str]:
    return word_set(text) | word_set(text.title())


LEADING = word_set(
    """Mr Mrs Ms Mx Messrs Mme Mmes Mlle MM Dr Drs Prof Profs Rev Revd Fr Hon Gov Sen Sens Rep Reps
    Pres Gen Lt Lieut Col Maj Capt Cmdr Cdr Sgt Cpl Adm Brig Det Insp Supt Atty Amb Msgr Mt Ste
    MR MRS DR mr mrs dr prof v vs Vs e.g E.g i.e I.e cf Cf viz approx Approx esp incl excl P.S
    P.P.S PS"""
)
"""They lead to the next word, so they end no sentence."""

BEFORE_NUMBERS = _capitalised_too(
    """no nos fig figs sec secs sect art arts chap para par tab app ex ed eds op col ref refs ext
    tel max min est ca pt pts rev ver mar sat sun apt rm ser supp suppl stat reg def prop cor
    lem alg env av apr"""
) | word_set("FIG FIGS NO SEC ART")
"""Most are words too, so they count as abbreviations only where a number follows."""

OTHERS = _capitalised_too(
    """etc al inc corp ltd co bros dept depts univ assn assoc govt intl natl st ave blvd rd hwy ft
    jr sr esq jan feb apr aug sep sept oct nov dec tue tues thu thur thurs fri vol vols pp ch eq
    eqs eqn thm ibid resp avg appt acct amt attn asst mgr mfg qty tbsp tsp oz lb lbs hr hrs
    yr yrs wk wks sq fl spp subsp
    mil bil doz pkg pcs elec engr inst ltr mos sched cont contd"""
) | word_set(
    """Mon Wed Jun Jul Ala Ariz Calif Colo Conn Fla Ga Kan Ky Md Mich Minn Neb Nev Okla Tenn Tex
    Va Vt Wis Wyo Cir Ct Ph.D Ed.D B.Sc M.Sc J.-C INC CORP LTD PVT Pvt"""
)
"""They may end a sentence, as initials and forms such as "U.S." may."""

OPENERS = word_set(
    """A After All Also Although An And Any Are As At Because Before Both But By Can Did Do Does
    During Each Even For From He Her Here His How However I If In Is It Its Let Many Meanwhile Most
    My No Not Now On Once One Our Please See She Since So Some Such Thank Thanks That The Their
    Then There These They This Those Though Thus To We What When Where Which While Who Why With Yet
    You Your Au Ce Ces Cette Dans Elle Elles En Il Ils Je La Le Les Mais Nous Un Une Vous"""
)
"""Words whose capital shows that a sentence starts, since names seldom start with them."""
