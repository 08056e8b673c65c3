"""A person at a browser, for tests."""

import io
import re

import docx
from playwright.sync_api import expect


def word_file(*paragraphs):
    """A Word file. Text between asterisks is bold."""
    document = docx.Document()
    for text in paragraphs:
        paragraph = document.add_paragraph()
        for number, run in enumerate(text.split("*")):
            paragraph.add_run(run).bold = bool(number % 2) or None
    document.save(file := io.BytesIO())
    return file.getvalue()


def upload(name, content):
    data = content.encode() if isinstance(content, str) else content
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


class Visitor:
    def __init__(self, browser, server, project, name=None, **options):
        self.server, self.project, self.name = server, project, name
        self.faults = []
        self._foreseen = []
        context = browser.new_context(base_url=server.url, viewport={"width": 1366, "height": 720}, **options)
        context.on("request", self._watch_request)
        context.on("console", self._watch_console)
        context.on("weberror", lambda error: self.faults.append(error.error.stack))
        context.on("dialog", lambda dialog: (self.faults.append(dialog.message), dialog.dismiss()))
        self.page = context.new_page()
        self.field = self.page.get_by_role("textbox", name="Translation", exact=True)
        self.suggestion = self.page.locator("#suggestion")
        self.dialog = self.page.get_by_role("dialog")

    def _watch_request(self, request):
        if not request.url.removeprefix("blob:").startswith((f"{self.server.url}/", "data:")):
            self.faults.append(f"outside request to {request.url}")

    def _watch_console(self, message):
        failed = message.text.startswith("Failed to load resource")
        if message.type == "error" and not (failed and any(it in message.text for it in self._foreseen)):
            self.faults.append(f"{message.text} at {message.location['url']}")

    def foresee(self, *causes):
        """The browser itself logs each refused request. A test that causes one names its status."""
        self._foreseen += map(str, causes)

    def api(self, method, path, **options):
        reply = self.server.client.request(method, f"/api/projects/{self.project}{path}", **options)
        assert reply.is_success, reply.text
        return reply.json() if reply.content else None

    def go(self, *parts):
        self.page.goto("/#/" + "/".join((self.project, *parts)))
        if self.name:
            self.page.get_by_title("Change your name").click()
            self.dialog.get_by_role("textbox").fill(self.name)
            self.press("Enter")
            expect(self.dialog).to_be_hidden()
            self.name = None

    def translate(self, *lines, name="notes.txt"):
        """Add a document, and open it."""
        data = word_file(*lines) if name.endswith(".docx") else "\n".join(lines).encode()
        self.document = self.api("POST", "/documents", files={"file": (name, data)})["document"]["id"]
        if self.name:
            self.go()
        self.go("documents", self.document)
        expect(self.field).to_be_focused()
        expect(self.page.locator(".row[aria-current]")).to_be_visible()

    def segments(self):
        return self.api("GET", f"/documents/{self.document}/segments")["segments"]

    def row(self, number):
        header = self.page.get_by_role("rowheader", name=str(number), exact=True)
        return self.page.get_by_role("row").filter(has=header)

    def target(self, number):
        return self.row(number).locator(".target")

    def panel(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def click(self, name, within=None):
        (within or self.page).get_by_role("button", name=name, exact=True).click()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def type(self, text):
        self.page.keyboard.type(text)

    def confirm(self, number, text):
        """Type a translation into the open segment, and confirm it."""
        self.at(number)
        self.press("Control+a")
        self.page.keyboard.insert_text(text)
        self.press("Control+Enter")
        self.sees(number, "confirmed")

    def at(self, number):
        expect(self.row(number)).to_have_attribute("aria-current", "true")

    def sees(self, number, state):
        expect(self.row(number)).to_have_attribute("data-state", state)

    def saved(self):
        expect(self.page.get_by_role("status")).to_have_text("Saved")

    def select(self, locator, word):
        """Double-click a word."""
        x, y = locator.evaluate(
            """(element, word) => {
                const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
                while (walker.nextNode() && !walker.currentNode.data.includes(word));
                const range = new Range(), at = walker.currentNode.data.indexOf(word);
                range.setStart(walker.currentNode, at);
                range.setEnd(walker.currentNode, at + word.length);
                const box = range.getBoundingClientRect();
                return [box.x + box.width / 2, box.y + box.height / 2];
            }""",
            word,
        )
        self.page.mouse.dblclick(x, y)

    def unlabelled(self):
        """The controls that have no accessible name."""
        tree = self.page.locator("body").aria_snapshot()
        return re.findall(r"- (?:button|textbox|searchbox|combobox|checkbox|radio|link|tab)\b(?! \").*", tree)
