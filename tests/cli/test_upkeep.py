from pathlib import Path


def test_a_glossary_as_excel_saves_it(dragoman, project):
    Path("g.csv").write_text('Our terms\nEnglish;Dari\n"shock, septic";شوک سپتیک\n911;۹۱۱\n', "utf-8-sig")
    assert "2 mandatory" in dragoman("glossary", project.folder, "g.csv").err
    assert "شوک سپتیک" in project.translate("The child has shock, septic.").text
    assert "2 preferred" in dragoman("glossary", project.folder, "g.csv", "--preferred").err
    listed = dragoman("glossary", project.folder).out
    assert listed == "911\t۹۱۱\tpreferred\t\nshock, septic\tشوک سپتیک\tpreferred\t\n"

    dragoman("glossary", project.folder, "-o", "out.xlsx")
    assert "2 terms" in dragoman("forget", project.folder, "--file", "g.csv").err
    dragoman("glossary", project.folder, "out.xlsx")
    assert dragoman("glossary", project.folder).out == listed


def test_forget_by_date(dragoman, project):
    project.learn("Stop.", "ایست.")
    assert "year first" in dragoman("forget", project.folder, "--since", "01/02/2020", fails=True).err
    assert "Nothing matches" in dragoman("forget", project.folder, "--since", "2999-01-01", fails=True).err
    assert "Say what to forget" in dragoman("forget", project.folder, "--purge", fails=True).err
    assert "Purged 1 edit." in dragoman("forget", project.folder, "--since", "2020/01/02", "--purge").err


def test_merge_names_disagreements(dragoman, new_copy):
    ours, theirs = new_copy(), new_copy()
    ours.learn("Stop.", "ایست.", author="one")
    theirs.learn("Stop.", "توقف.", author="two")
    said = dragoman("merge", ours.folder, theirs.folder).err
    assert "Kept two's, not one's" in said
    assert (ours.translate("Stop.").text, len(theirs.edits.find(standing=None))) == ("توقف.", 1)
