"""Typing, completion and the commands on segments."""

import re

from editor.browsing import upload
from playwright.sync_api import expect
from server.servers import wait_for
from small_files import stardict_files

TODAY = "The doctor examines the child today."


def test_tab_takes_a_word_and_enter_the_rest(user):
    user.translate(TODAY, "The nurse is in the hospital.")
    expect(user.suggestion).not_to_be_empty()
    first = user.suggestion.text_content().split()[0]
    user.press("Tab")
    assert user.field.text_content() == f"{first} "
    user.type("،")
    assert user.field.text_content() == f"{first}،"

    user.press("Control+a")
    user.type("امروز داک")
    expect(user.suggestion).to_have_text(re.compile("^تر "))
    expect(user.panel("Why this draft").locator(".phrase")).to_contain_text("داکتر")
    user.press("Tab")
    assert user.field.text_content() == "امروز داکتر "
    user.type("زرغونه ")  # a word that the project has never seen
    expect(user.suggestion).to_contain_text("طفل")
    wait_for(lambda: user.press("Enter") or not user.suggestion.text_content(), "the rest")
    assert re.fullmatch(r"امروز داکتر زرغونه .*طفل.*\.", user.field.text_content())

    user.press("Tab")
    expect(user.field).to_be_focused()
    user.press("Escape", "Tab")
    expect(user.field).not_to_be_focused()


def test_only_the_typing_is_confirmed_and_never_the_suggestion(user):
    user.translate(TODAY, "The nurse is in the hospital.")
    user.type("داکتر امروز ")
    expect(user.suggestion).not_to_be_empty()
    user.press("Control+Enter")
    user.sees(1, "confirmed")
    assert user.segments()[0]["translation"] == "داکتر امروز"


def test_a_confirmation_redrafts_the_untouched_and_leaves_typing_alone(user):
    user.translate(
        "Put the chlorine in the water.", "The chlorine is here.", "Keep the chlorine in the hospital."
    )
    user.press("ArrowDown")
    user.type("نیمه")
    user.press("Control+ArrowUp")
    expect(user.target(3).locator("mark.unknown")).to_have_count(1)
    user.confirm(1, "کلورین را در آب بیندازید.")
    expect(user.target(3)).to_contain_text("کلورین")
    expect(user.target(3).locator("mark.unknown")).to_have_count(0)
    expect(user.field).to_have_text("نیمه")
    user.sees(2, "typed")

    user.press("ArrowUp", "Control+u")
    user.sees(1, "typed")
    expect(user.field).to_have_text("کلورین را در آب بیندازید.")
    expect(user.target(3).locator("mark.unknown")).to_have_count(1)


def test_tags_are_indivisible_and_direction_is_the_languages(user):
    user.translate("Start *CPR* now.", "Type <h1> here.", name="steps.docx")
    expect(user.row(1).locator(".source img")).to_have_count(2)
    expect(user.row(2).locator(".source img")).to_have_count(0)
    user.type("CPR را شروع کنید.")
    expect(user.field).to_have_css("direction", "rtl")
    user.press("Escape")
    expect(user.page.get_by_role("list", name="Checks")).to_contain_text("<b0> is missing")
    user.select(user.field, "CPR")
    user.press("Control+,")

    def typing():
        user.press("Control+s")
        user.saved()
        return user.segments()[0]["typing"]

    assert typing() == "<b0>CPR</b0> را شروع کنید."
    user.press("Backspace")
    assert typing() == "<b0>CPR را شروع کنید."
    user.type("</b0>")  # which only looks like a tag
    assert typing() == "<b0>CPR<\u2060/b0> را شروع کنید."
    user.press("Control+z", "Control+z")
    assert typing() == "<b0>CPR</b0> را شروع کنید."
    user.press("Control+a", "Control+x")
    expect(user.field).to_be_empty()
    user.press("Control+v")
    assert typing() == "<b0>CPR</b0> را شروع کنید."


def test_pasted_html_and_input_methods_give_plain_text(user):
    user.translate(TODAY)
    user.field.evaluate(
        """(field) => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/html", "<b>داکتر</b><p>طفل");
            clipboardData.setData("text/plain", "داکتر\\r\\nطفل\\n");
            field.dispatchEvent(new ClipboardEvent("paste", { clipboardData, cancelable: true }));
        }"""
    )
    keyboard = user.page.context.new_cdp_session(user.page)
    keyboard.send("Input.imeSetComposition", {"text": " ra", "selectionStart": 3, "selectionEnd": 3})
    user.page.wait_for_timeout(700)  # a save and a completion come and go
    keyboard.send("Input.insertText", {"text": " را"})
    user.press("Shift+Enter")
    # Ctrl+Z on a Dari keyboard, then Ctrl+Y.
    for key, code, text in (("ظ", "KeyZ", "داکتر طفل"), ("غ", "KeyY", "داکتر طفل را")):
        while user.field.inner_html() != text:
            before = user.field.inner_html()
            keyboard.send(
                "Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": key, "code": code, "modifiers": 2}
            )
            assert user.field.inner_html() != before
    user.saved()
    assert user.segments()[0]["typing"] == "داکتر طفل را"


def test_split_join_search_and_filter(user):
    user.translate("Wash your 🖐 hands, then eat. Rest.", "Give 25 tablets.", "The child is sick.")
    user.type("دست")
    user.press("Control+b")
    expect(user.dialog.get_by_role("button", name="Split before then")).to_be_focused()
    user.press("Enter")
    expect(user.row(2).locator(".source")).to_have_text("then eat.")
    expect(user.field).to_have_text("دست")
    user.press("ArrowDown", "Control+j")
    expect(user.row(2).locator(".source")).to_have_text("then eat. Rest.")
    assert [it["source"] for it in user.segments()][:2] == ["Wash your 🖐 hands,", "then eat. Rest."]
    user.target(4).click()
    user.confirm(4, "کودک مریض است.")

    numbers = user.page.get_by_role("rowheader")
    for query, found in {"كودك": "4", "۲۵": "3", "WASH": "1"}.items():
        user.press("Control+f")
        user.type(query)
        expect(numbers).to_have_text([found])
    expect(user.page.locator(".source mark")).to_have_text("Wash")
    user.page.get_by_role("searchbox", name="Search the document").fill("")
    user.page.get_by_label("Show").select_option("Drafts")
    expect(numbers).to_have_text(["2", "3"])


def test_a_long_document_draws_only_what_is_near(user):
    user.translate(*(f"Give {number} tablets to the child." for number in range(1, 5001)))
    user.press("Control+f")
    user.type("#4000\n")
    user.at(4000)
    expect(user.field).to_be_in_viewport()
    expect(user.suggestion).to_contain_text(re.compile("4000|۴۰۰۰"))
    user.page.locator(".grid").evaluate("grid => grid.scrollTo(0, grid.scrollHeight / 2)")
    expect(user.row(3990)).to_have_count(0)
    assert user.page.get_by_role("row").count() < 100
    user.type("ب")
    expect(user.field).to_be_in_viewport()
    user.page.reload()
    user.at(4000)
    expect(user.field).to_have_text("ب")


def test_the_panels_explain_and_offer(user):
    taught = {"source": "Put the chlorine in the water.", "target": "کلورین را در آب بیندازید."}
    user.api("POST", "/edits", json=taught | {"author": "First"})
    user.translate("Put the chlorine in the bottle.")
    why = user.panel("Why this draft")
    expect(user.suggestion).to_contain_text("کلورین")
    user.select(user.suggestion, "کلورین")
    expect(why).to_contain_text("Taught by First")
    expect(why.locator(".pair")).to_contain_text(taught["source"])
    user.sees(1, "new")

    user.select(user.row(1).locator(".source"), "chlorine")
    user.press("Control+k")
    expect(user.page.locator(".results mark")).to_have_text(["chlorine", "کلورین"])
    user.press("Control+g")
    expect(user.dialog.get_by_label("English term")).to_have_value("chlorine")
    expect(user.dialog.get_by_label("Dari translation")).to_have_value("کلورین")
    user.click("Add", user.dialog)
    user.page.get_by_role("tab", name="Segment").click()
    expect(user.panel("Glossary").get_by_role("button", name="کلورین")).to_be_visible()

    closest = user.panel("Matches").locator(".pair").first
    expect(closest.locator("del")).to_have_text("water")
    expect(closest.locator("ins")).to_have_text("bottle")
    user.press("Control+1")
    expect(user.field).to_have_text(taught["target"])


def test_an_alternative_takes_the_place_of_a_clicked_phrase(user):
    user.api("POST", "/glossary", json=[{"source": "nurse", "targets": ["نرس", "پرستار"]}])
    user.translate("The nurse examines the child in the hospital today.")
    expect(user.suggestion).to_contain_text("نرس")
    draft = user.suggestion.text_content()
    user.select(user.suggestion, "نرس")
    user.click("پرستار", user.page.get_by_role("group", name="Alternatives"))
    expect(user.field).to_have_text(draft.replace("نرس", "پرستار"))
    user.sees(1, "typed")


def test_dictionaries_and_spelling(user):
    user.go("resources")
    files = stardict_files("medical", {"tablet": "<b>قرص</b><br>تابلیت"}, kinds="h")
    files |= {"team.aff": b"SET UTF-8\n", "team.dic": "1\nبوتل\n".encode()}
    user.page.get_by_label("Dictionary files").set_input_files([upload(*file) for file in files.items()])
    user.click("Add")
    expect(user.page.get_by_text("In use: medical.ifo, team.aff.")).to_be_visible()

    user.translate("The tablets are in the hospital.")
    user.select(user.row(1).locator(".source"), "tablets")
    user.press("Control+d")
    expect(user.page.locator(".results .pair .text")).to_have_text(["tablet", "قرص", "تابلیت"])

    user.type("2 بوتل زرغونه در شفاخاته است.")
    words = user.page.locator(".spelling button")
    expect(words).to_have_text(["زرغونه", "شفاخاته"])
    words.last.click()
    user.click("شفاخانه", user.dialog)
    expect(user.field).to_have_text("2 بوتل زرغونه در شفاخانه است.")
    expect(words).to_have_text(["زرغونه"])
    user.press("F7")
    user.click("Approve the word")
    expect(words).to_have_count(0)
    assert user.api("GET", "/spelling/approved") == ["زرغونه"]
