"""The whole path, and the head's tasks."""

import docx
from editor.browsing import upload, word_file
from playwright.sync_api import expect
from server.servers import Server

from dragoman import sample
from dragoman.formats.pairs import Pair, write_pairs
from dragoman.server.tokens import Right, Tokens
from dragoman.text.languages import language

SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(2)>"


def test_from_no_project_to_a_downloaded_file(visit, tmp_path):
    pairs = sample.pairs("baseline")
    memory, old = pairs[60:], pairs[:60]
    write_pairs(tmp_path / "memory.tmx", [Pair(*pair) for pair in memory], language("en"), language("prs"))
    with Server("--workspace", tmp_path / "workspace") as server:
        user = visit(server, "Clinic")
        page = user.page
        page.goto("/")
        expect(page.get_by_text("Start with a project.")).to_be_visible()
        assert user.unlabelled() == []
        for label, value in {"Name": "Clinic", "From": "English", "Into": "Dari"}.items():
            page.get_by_label(label, exact=True).fill(value)
        user.click("Create")

        page.get_by_label("Memory files").set_input_files(tmp_path / "memory.tmx")
        user.click("Add and train")
        expect(page.get_by_role("progressbar", name="Training on the memories")).to_be_visible()
        expect(page.get_by_text("memory.tmx: 243 read, 243 used.", exact=True)).to_be_visible(timeout=300_000)
        originals, translations = zip(*old, strict=True)
        page.get_by_label("English originals").set_input_files(upload("old.docx", word_file(*originals)))
        page.get_by_label("Dari translations").set_input_files(upload("قدیم.txt", "\n".join(translations)))
        user.click("Align and train")
        expect(page.get_by_text("Pairs: ")).to_be_visible(timeout=300_000)
        page.get_by_label("Glossary files").set_input_files(
            upload("terms.csv", "English;Dari\ncholera;کولرا")
        )
        user.click("Add the terms")
        expect(page.locator(".summary")).to_contain_text("1 term")
        assert user.api("GET", "")["pairs"] > 290
        assert user.unlabelled() == []

        page.get_by_role("link", name="Documents", exact=True).click()
        lines = (
            "The patient has *cholera*.",
            "Put the chlorine in the water.",
            "Keep the chlorine in the hospital.",
        )
        page.get_by_label("Document", exact=True).set_input_files(upload("ward.docx", word_file(*lines)))
        user.click("Upload and open")
        expect(user.suggestion).to_contain_text("کولرا")
        expect(user.target(3).locator("mark.unknown")).to_have_count(1)
        assert user.unlabelled() == []
        user.press("Control+Enter")
        user.sees(1, "confirmed")
        user.confirm(2, "کلورین را در آب بیندازید.")
        expect(user.suggestion).to_contain_text("کلورین")
        user.confirm(3, "کلورین را در شفاخانه نگه دارید.")
        with page.expect_download() as download:
            user.click("Download", page.get_by_role("banner"))
        assert download.value.suggested_filename == "ward.prs.docx"
        first, *rest = docx.Document(download.value.path()).paragraphs
        page.close()
    assert [run.text for run in first.runs if run.bold] == ["کولرا"]
    assert [it.text for it in rest] == ["کلورین را در آب بیندازید.", "کلورین را در شفاخانه نگه دارید."]


def test_a_file_that_cannot_be_used_is_explained(user):
    user.foresee(422)
    user.go("resources")
    user.page.get_by_label("Memory files").set_input_files(upload("scan.tmx", b"%PDF-1.7"))
    user.click("Add and train")
    expect(user.page.locator(".report .fault")).to_contain_text("scan.tmx")
    user.go("documents")
    user.page.get_by_label("Document", exact=True).set_input_files(upload("scan.pdf", b"%PDF-1.7"))
    user.click("Upload and open")
    expect(user.page.get_by_role("alert")).to_contain_text("scan.pdf is a PDF")


def test_the_head_follows_reviews_and_forgets(user):
    pairs = sample.pairs("document")
    for number, (source, target) in enumerate(pairs):
        draft = user.api("POST", "/translate", json={"segments": [source]})["drafts"][0]["text"]
        edit = {"source": source, "target": target, "draft": draft, "author": "AB"[number % 2]}
        user.api("POST", "/edits", json=edit)
    user.api("POST", "/edits", json={"source": "Boil the water.", "target": "Boil the water.", "author": "B"})
    page = user.page

    user.name = "Head"
    user.go("progress")
    expect(page.get_by_role("img", name="Learning curve").locator("circle")).to_have_count(2)

    user.go("review")
    held, learned = user.panel("Held, and not learned"), user.panel("Learned, but not reviewed")
    expect(held).to_contain_text("The translation is a copy of the source.")
    assert user.unlabelled() == []
    user.click("Correct", held)
    user.field.fill("آب را بجوشانید.")
    user.click("Save as reviewed")
    expect(held.locator(".sides")).to_have_count(0)
    user.click("Approve", learned.get_by_role("listitem").first)
    expect(learned.locator(".sides")).to_have_count(23)
    user.click("Reject", learned.get_by_role("listitem").first)
    user.click("Reject", user.dialog)
    expect(learned.locator(".sides")).to_have_count(22)
    reviewed = {(it["target"], it["author"]) for it in user.api("GET", "/edits") if it["reviewed"]}
    assert reviewed == {("آب را بجوشانید.", "Head"), (pairs[0][1], "Head")}

    user.go("terms")
    user.click("Find candidates")
    candidate = lambda term: page.locator(".candidate").filter(has=page.get_by_text(term, exact=True))  # noqa: E731
    candidate("stool sample").get_by_role("textbox").fill("نمونه مواد غایطه")
    assert user.unlabelled() == []
    user.click("Accept", candidate("stool sample"))
    expect(user.panel("Glossary")).to_contain_text("نمونه مواد غایطه")
    user.click("Reject", candidate("emergency ward"))
    expect(page.get_by_text("Rejected candidates (1)")).to_be_visible()
    left = [term["source"] for term in user.api("GET", "/candidates")]
    assert "health worker" in left and not {"stool sample", "emergency ward"} & set(left)

    user.go("forget")
    user.click("Forget B")
    user.click("Forget", user.dialog)
    expect(page.get_by_text("Forgot 12 edits.")).to_be_visible()
    assert user.api("GET", "")["authors"] == {"A": 11, "Head": 2}
    user.click("Forget baseline.en")
    user.click("Forget", user.dialog)
    expect(page.get_by_text("Forgot 303 pairs.")).to_be_visible()


def test_scripts_in_segments_terms_authors_and_file_names_stay_text(user):
    page = user.page
    name = "<script>alert(3)<img src=x onerror=alert(4)>.txt"
    user.name = SCRIPT
    user.translate(f"Give {SCRIPT} water.", f"Give {SCRIPT} water today.", name=name)
    expect(page.get_by_role("heading", level=1)).to_have_text(name)
    user.confirm(1, f"آب {SCRIPT} را به مریض بدهید.")
    expect(user.row(1).locator(".source")).to_have_text(f"Give {SCRIPT} water.")
    expect(user.target(1)).to_have_text(f"آب {SCRIPT} را به مریض بدهید.")
    expect(user.row(1).locator(".author")).to_have_text(SCRIPT)
    expect(user.panel("Matches")).to_contain_text(name)

    user.press("Control+g")
    for field in user.dialog.get_by_role("textbox").all():
        field.fill(SCRIPT)
    user.click("Add", user.dialog)
    expect(user.panel("Glossary").get_by_text(SCRIPT, exact=True)).to_have_count(3)
    user.press("Control+k")
    user.type("<script>\n")
    expect(page.locator(".results .origin")).to_have_text(SCRIPT + name)

    for tab, texts in {
        "documents": [name],
        "terms": [SCRIPT],
        "progress": [name, SCRIPT],
        "review": [name, SCRIPT],
        "forget": [name, SCRIPT],
    }.items():
        assert page.locator("body script, body img:not(.tag)").count() == 0
        user.go(tab)
        expect(page.locator(".tab[aria-current]")).to_have_text(tab.title())
        for text in texts:
            expect(page.locator("main bdi").get_by_text(text, exact=True).first).to_be_visible()


def test_the_page_may_run_no_other_script(user):
    user.go()
    inject = "() => { document.body.innerHTML = '<b>markup</b>' }"
    outcome = user.page.evaluate(f"() => {{ try {{ ({inject})() }} catch (error) {{ return error.name }} }}")
    assert outcome == "TypeError"
    user.page.wait_for_timeout(100)
    assert ["TrustedHTML" in fault for fault in user.faults] == [True]  # so the watch on the console works
    user.faults.clear()


def test_a_token_gives_the_name_and_the_rights(visit, project, tmp_path):
    token = Tokens(tmp_path / "tokens.json").issue("Translator", Right.EDIT)
    with Server(project.folder, "--tokens", tmp_path / "tokens.json") as server:
        server.client.headers["authorization"] = f"Bearer {token}"
        user = visit(server, project.name, http_credentials={"username": "", "password": token})
        user.translate("Put the chlorine in the water.")
        user.confirm(1, "کلورین را در آب بیندازید.")
        expect(user.row(1).locator(".author")).to_have_text("Translator")
        expect(user.page.get_by_role("button", name="Approve")).to_have_count(0)
        user.go()
        expect(user.page.locator(".tab")).to_have_text(["Documents", "Resources", "Terms", "Progress"])
        user.page.close()
