"""The requests are those that each tool's source sends."""

import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from server.servers import make_project

from dragoman.server import limits

OPEN, DRAFT = "The court is open.", "محکمه باز است."
DARI = {"source": "en", "target": "prs"}


@pytest.mark.parametrize(
    "body",
    [
        f"{OPEN}\n\n{OPEN}".encode(),
        f"{OPEN}\r\n\r\n{OPEN}\r\n".encode("utf-8-sig"),
        f"{OPEN}\r\n\r\n{OPEN}\r\n".encode("utf-16"),
        f"{OPEN}\r\r{OPEN}\r".encode(),
    ],
)
def test_plain_text_is_answered_line_for_line(client, body):
    assert client.post("/DariLegal", content=body).text == f"{DRAFT}\n\n{DRAFT}\n"


def test_plain_text_edges(client):
    assert client.post("/DariLegal", content="").text == ""
    assert client.post("/darilegal/", content="a\u2028b\x0bc\nd\re\n").text.count("\n") == 2
    assert client.post("/DariLegal", content="a\n" * (limits.BATCH_SEGMENTS + 1)).status_code == 413
    assert client.post("/DariLegal", content="a " * limits.SEGMENT_CHARACTERS).status_code == 413


@pytest.mark.parametrize(
    "route",
    ["POST /Nope", "GET /Nope", "GET /Nope/translate", "GET /Nope/languages", "GET /api/projects/Nope"],
)
def test_an_unknown_project_is_not_found(client, route):
    assert client.request(*route.split()).status_code == 404


def test_languages_choose_the_project_only_when_one_fits(client, registry, trained):
    registry.open(make_project(registry.folder_for("Pashto"), "ps", pairs=[]))
    assert (
        client.post("/translate", json={"q": OPEN, "source": "en", "target": "fa"}).json()["translatedText"]
        == DRAFT
    )
    assert "court" in client.post("/translate", json={"q": OPEN, "source": "en", "target": "pus"}).text

    registry.open(shutil.copytree(trained, registry.folder_for("DariMedical")))
    refused = client.post("/translate", json={"q": OPEN} | DARI)
    assert refused.status_code == 400 and "/DariLegal or /DariMedical" in refused.json()["error"]
    assert client.post("/DariMedical/translate", json={"q": OPEN} | DARI).status_code == 200

    persian = registry.open(make_project(registry.folder_for("Persian"), "fa", pairs=[]))
    assert registry.choose(None, "en", "fa") is persian


@pytest.mark.parametrize("root", ["", "/DariLegal"])
@pytest.mark.parametrize("pair", ["en_US|fa", "en_US|fa_AF", "eng|prs"])
def test_apertium(client, root, pair):
    query = f"q=The+%3Cb0%3Ecourt%3C%2Fb0%3E+is+open.&markUnknown=no&langpair={pair}&key=null"
    reply = client.get(f"{root}/translate?{query}").json()
    assert (reply["responseStatus"], reply["responseData"]["translatedText"]) == (
        200,
        "<b0>محکمه</b0> باز است.",
    )


def test_apertium_errors_have_status_200(client):
    reply = client.get("/translate?q=court&langpair=en|it")
    assert reply.status_code == 200 and reply.json()["responseStatus"] != 200
    assert "en to prs" in reply.json()["responseDetails"]


def test_libretranslate_batches_make_every_field_a_list(client):
    asked = {
        "q": [OPEN, f"{OPEN}\n{OPEN}"],
        "source": "auto",
        "target": "fa-af",
        "alternatives": 2,
        "api_key": "",
    }
    reply = client.post("/translate", json=asked).json()
    assert reply["translatedText"] == [DRAFT, f"{DRAFT}\n{DRAFT}"]
    assert reply["detectedLanguage"] == [{"language": "en", "confidence": 100}] * 2
    assert len(reply["alternatives"]) == 2 and DRAFT not in reply["alternatives"][0]


def test_libretranslate_html_keeps_its_markup_and_text_is_not_escaped(client):
    html = client.post(
        "/translate", data={"q": 'The <a href="x?a&amp;b">court</a> is open.', "format": "html"} | DARI
    )
    assert html.json() == {"translatedText": '<a href="x?a&amp;b">محکمه</a> باز است.'}
    assert "&amp;" not in client.post("/translate", data={"q": "court & school"} | DARI).text


def test_libretranslate_suggestions_are_learned(client):
    form = {"q": "The court is closed.", "s": "دادگاه بسته است."} | DARI
    assert client.post("/suggest", files={name: (None, value) for name, value in form.items()}).json() == {
        "success": True
    }
    assert client.post("/translate", data={"q": OPEN} | DARI).json() == {"translatedText": "دادگاه باز است."}


@pytest.mark.parametrize(
    "change",
    [{"q": ""}, {"q": []}, {"q": 5}, {"q": None}, {"target": "xx"}, {"format": "pdf"}, {"alternatives": "x"}],
    ids=str,
)
def test_libretranslate_errors(client, change):
    reply = client.post("/translate", json={"q": OPEN} | DARI | change)
    assert reply.status_code == 400 and list(reply.json()) == ["error"]


def test_opus_cat(client, registry, trained):
    def get(action, **fields):
        return client.get(
            action, params={"tokenCode": 0, "srcLangCode": "en", "trgLangCode": "prs"} | fields
        ).json()

    assert get("/MtRestService/ListSupportedLanguagePairs") == ["en-prs", "en-fa"]
    assert get("/MTRestService/TranslateJson", input=OPEN, modelTag='""') == {"translation": DRAFT}
    assert client.post("/MtRestService/PreOrderBatch", json=[OPEN]).status_code == 200

    medical = registry.open(shutil.copytree(trained, registry.folder_for("DariMedical")))
    medical.learn(OPEN, "دادگاه باز است.")
    assert get("/MtRestService/GetLanguagePairModelTags") == ["DariLegal", "DariMedical"]
    assert "DariMedical" in get("/MtRestService/CheckModelStatus", modelTag="DariMedical")
    assert (
        get("/mtrestservice/translatejson", input=OPEN, modelTag="DariMedical")["translation"]
        == "دادگاه باز است."
    )
    assert get("/DariLegal/MtRestService/TranslateJson", input=OPEN, modelTag="")["translation"] == DRAFT


TEXTS = st.text() | st.sampled_from(
    ["en", "prs", "auto", "en|fa", "html", "<p>a<b>", "<!--", "%PDF-", "\n", OPEN]
)
NAMES = [
    "q",
    "s",
    "source",
    "target",
    "format",
    "alternatives",
    "langpair",
    "input",
    "srcLangCode",
    "modelTag",
]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(st.sampled_from(NAMES), TEXTS | st.lists(TEXTS) | st.integers() | st.none(), max_size=3)
)
def test_no_fields_break_an_adapter(client, changes):
    """These routes are not in the OpenAPI schema, so schemathesis does not reach them."""
    fields = (
        {"q": OPEN, "s": DRAFT, "langpair": "en|fa", "srcLangCode": "en", "trgLangCode": "fa"}
        | DARI
        | changes
    )
    for route in ("/translate", "/suggest", "/detect"):
        assert client.post(route, json=fields).status_code < 500
    assert client.post("/translate", data=fields | {"format": "html"}).status_code < 500
    for route in ("/translate", "/MtRestService/TranslateJson"):
        assert client.get(route, params=fields).status_code < 500


@pytest.mark.parametrize("code", ["[X4X]", "%(name)s", "{name}"])
def test_libretranslate_keeps_a_programs_codes_whole(client, code):
    asked = {"q": f"The {code} court is open."} | DARI
    draft = client.post("/translate", json=asked).json()["translatedText"]
    assert draft.count(code) == 1 and "محکمه" in draft
    client.post("/suggest", json=asked | {"s": f"دادگاه {code} باز است!"})
    assert client.post("/translate", json=asked).json()["translatedText"] == f"دادگاه {code} باز است!"


def test_a_url_may_be_pasted_with_its_last_slash(client):
    reply = client.get(f"/DariLegal//translate?q={OPEN}&langpair=en|fa").json()
    assert reply["responseData"]["translatedText"] == DRAFT


def test_the_wrong_curl_flag_is_named(client):
    assert "--data-binary" in client.post("/DariLegal", files={"file": ("a.txt", OPEN)}).json()["error"]
    form = {"content-type": "application/x-www-form-urlencoded"}
    reply = client.post("/api/projects/DariLegal/translate", content='{"segments": []}', headers=form)
    assert "application/json" in reply.json()["detail"]
