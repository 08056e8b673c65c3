from dragoman.project.completion import complete_tagged
from dragoman.text.tags import broken_tags, parse_markup

SOURCE = "The <b0>doctor</b0> is in the <i1>hospital</i1> today.<x2/>"


def test_any_prefix_of_the_draft_is_completed_with_each_tag_once(project):
    draft = project.translate_tagged(SOURCE).markup
    cuts = [at for at in range(len(draft) + 1) if draft[:at].count("<") == draft[:at].count(">")]
    for prefix in (draft[:at] for at in cuts):
        rest, plain = complete_tagged(project, SOURCE, prefix)
        whole = parse_markup(prefix + rest)
        assert whole.text == plain.text
        assert broken_tags(parse_markup(SOURCE), whole) == [], prefix


def test_a_tag_closes_after_the_word_that_is_being_typed(project):
    rest = complete_tagged(project, SOURCE, "<b0>داک").rest
    assert rest.startswith("تر</b0> ") and "<i1>شفاخانه</i1>" in rest


def test_tags_that_the_typing_has_passed_are_not_offered(project):
    rest = complete_tagged(project, SOURCE, "داکتر در ").rest
    assert "b0" not in rest and "<i1>شفاخانه</i1>" in rest
