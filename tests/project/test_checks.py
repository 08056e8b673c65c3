import pytest

from dragoman.formats.records import Entry
from dragoman.project.checks import Side, check
from dragoman.text.languages import language


def kinds(source, target, languages="en prs"):
    sides = map(Side.of, (source, target), map(language, languages.split()))
    return [issue.kind for issue in check(*sides, [])]


@pytest.mark.parametrize(
    ("source", "target", "flagged"),
    [
        *(("2.5 mg", f"{number} ملی گرام", False) for number in ("۲٫۵", "۲.۵", "۲/۵", "2,5")),
        ("2.5 mg", "۲۵ ملی گرام", True),
        ("0.5 mg", "۵ ملی گرام", True),
        ("1.250 mg", "۱۲۵۰ ملی گرام", True),
        ("1,250 cases", "۱۲۵۰ واقعه", False),
        ("1250 cases", "۱٬۲۵۰ واقعه", False),
        ("102", "۱۰۲", False),
        ("first", "۱", False),
        ("on 03/12/2020", "در ۲۰۲۰/۱۲/۳", False),
        ("2 tablets", "دو تابلیت", False),
        ("2 tablets", "سه تابلیت", True),
        ("5 mg for 5 days", "۵ ملی گرام برای چند روز", True),
        ("10⁶ cells", "۱۰۶ حجره", True),
        ("Give .5 mg", "۵ ملی گرام", True),
        ("Give .5 mg", "۰٫۵ ملی گرام", False),
        ("It is -5", "۵ است", True),
        ("It is -5", "منفی ۵ است", False),
    ],
)
def test_numbers_are_compared_by_value(source, target, flagged):
    assert kinds(source, target) == ["number"] * flagged


@pytest.mark.parametrize(
    ("source", "target", "languages", "flagged"),
    [
        *(("5 mg", f"۵ {unit}", "en prs", False) for unit in ("mg", "ملی گرام", "ميلي\u200cگرم", "ملیگرام")),
        *(("5 mg", f"۵ {unit}", "en prs", True) for unit in ("گرام", "مایکروگرام", "ملی لیتر", "بدهید")),
        ("5 mg", "5 ملي ګرامه", "en ps", False),
        ("50 mL", "۵۰ mL ملی گرام", "en prs", True),
        ("5 mg/kg", "۵ ملی گرام فی کیلوگرام", "en prs", False),
        ("5 g", "۵ ملی گرام", "en prs", True),
        ("2 kg", "۲ کیلو", "en prs", False),
        ("2 kg", "۲ کیلومتر", "en prs", True),
        ("5 mL", "5 mililitros", "en es", False),
        ("5 mcg", "5 mg", "en it", True),
        ("5 mg", "5 мг", "en ru", False),
    ],
)
def test_a_dose_keeps_its_unit(source, target, languages, flagged):
    assert kinds(source, target, languages) == ["unit"] * flagged


@pytest.mark.parametrize(
    ("source", "target", "languages", "lost"),
    [
        ("Do not give water.", "آب بدهید.", "en prs", True),
        ("Do not give water.", "آب ندهید.", "en prs", False),
        ("It doesn't hurt.", "درد می\u200cکند.", "en prs", True),
        ("It doesn't hurt.", "درد نمی\u200cکند.", "en prs", False),
        ("The nurse is NOT near.", "نرس نزدیک است.", "en prs", True),
        ("The patient is not here.", "بیمار اینجا است.", "en prs", True),
        ("Do not give water.", "اوبه ورکړئ.", "en ps", True),
        ("Do not give water.", "اوبه مه ورکوئ.", "en ps", False),
        ("Non bere.", "Drink.", "it en", True),
        ("Non è sicuro.", "It is unsafe.", "it en", False),
        ("Do not drink.", "Не пейте.", "en ru", False),
    ],
)
def test_a_lost_negation_is_flagged(source, target, languages, lost):
    assert kinds(source, target, languages) == ["negation"] * lost


@pytest.mark.parametrize(
    ("source", "target", "languages", "expected"),
    [
        ("COVID-19", "COVID-19", "en prs", []),
        ("https://example.org/help", "https://example.org/help", "en prs", []),
        ("5 mg", "5 mg", "en prs", []),
        ("Ask Johns Hopkins University Press", "از Johns Hopkins University Press بپرسید", "en prs", []),
        ("Wash your hands", "wash your hands", "en prs", ["copied"]),
        ("Wash your hands", "Wash hands", "en prs", ["script"]),
        ("Wash your hands", "???? ?? ??????", "en prs", ["script"]),
        ("Wash your hands", "Мойте руки", "en prs", ["script"]),
        ("Lavare le mani", "Lavare le mani", "it en", ["copied"]),
        ("Wash your hands", "手を洗う", "en ja", []),
    ],
)
def test_script(source, target, languages, expected):
    assert kinds(source, target, languages) == expected


def test_terms_and_tags(project):
    project.glossary.add([Entry("court", ("محکمه",)), Entry("well", ("چاه",), "forbidden")])

    def issues(source, target):
        return [issue.kind for issue in project.check(source, target, tagged=True)]

    assert issues("Two courts", "دو محکمه\u200cها") == []
    assert issues("Two courts", "دو دادگاه") == ["term"]
    assert issues("He is well", "او چاه است") == ["forbidden"]
    assert issues("He is well", "او چاهار است") == []
    assert issues("<b0>Stop</b0>", "<b0>توقف") == ["tags"]


def test_professional_translations_are_rarely_flagged(shared):
    sides = (
        (shared / f"data/en-prs/doc.{code}").read_text("utf-8").split("\n")[:-1:3] for code in ("en", "prs")
    )
    found = [kinds(*pair) for pair in zip(*sides, strict=True)]
    assert sum(bool({"script", "length", "copied"} & set(each)) for each in found) < 0.01 * len(found)
    assert sum("negation" in each for each in found) < 0.02 * len(found)
