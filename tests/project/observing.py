"""What tests compare: a project's drafts, and the bytes in its folder."""

from dragoman import sample

DOCUMENT = sample.pairs("document")
# In neither the baseline nor the document, so that the decoder must answer.
PROBES = [
    "The judge is near the court.",
    "Cholera is in the village.",
    "The health worker needs the chlorine.",
    "Give the stool sample to the doctor.",
    "The child has diarrhoea and dehydration.",
    "The emergency ward is closed today.",
]


def drafts(project):
    """Scores too, which any difference in counts or weights would move."""
    return [(draft.text, round(draft.score, 3)) for draft in map(project.translate, PROBES)]


def teach(project, pairs, **options):
    return [project.learn(source, target, **options).edit for source, target in pairs]


def everything(project):
    return [(edit.id, edit.source, edit.target, edit.standing) for edit in project.edits.find(standing=None)]


def files_holding(folder, *words):
    spellings = [
        form.encode(encoding)
        for word in words
        for form in (word, word.lower())
        for encoding in ("utf-8", "utf-16-le", "utf-32-le", "unicode-escape")
    ]
    files = [file for file in folder.rglob("*") if file.is_file()]
    return [file.name for file in files if any(spelling in file.read_bytes() for spelling in spellings)]
