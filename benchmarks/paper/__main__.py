"""Repeat the IWSLT 2006 paper's Tables 2 to 9 and its factored comparison, and test speech input."""

import time
from collections.abc import Iterator, Sequence

from benchmarks import options, report
from benchmarks.paper import bootstrap
from benchmarks.paper.tables import SYSTEMS, Row, tables
from benchmarks.paper.trials import Lab

_TITLES = {
    "2": "Table 2: segmentation and alignment",
    "3": "Table 3: segmentation and alignment",
    "4": "Table 4: alignment",
    "5": "Table 5: rescoring",
    "6": "Table 6: punctuation and case (cased BLEU)",
    "7": "Table 7: reordering constraints",
    "8": "Table 8: the tuning set",
    "9": "Table 9: speech input",
    "factored": "Factored models",
    "speech": "Speech input with the default recipe",
}
_HEADER = ["Configuration", "BLEU", "Difference", "95% interval", "In the paper", "CPU s to translate"]


def compared(lab: Lab, rows: Sequence[Row], cased: bool, tokenised: bool) -> Iterator[list[object]]:
    baseline = None
    for label, trial, paper in rows:
        drafts, seconds = lab.run(trial)
        found = bootstrap.statistics(drafts, lab.references, cased=cased, tokenised=tokenised)
        if baseline is None:
            baseline, differences = found, ["", "", ""]
        else:
            differences = [
                f"{bootstrap.bleu(found) - bootstrap.bleu(baseline):+.2f}",
                "{:+.2f} to {:+.2f}".format(*bootstrap.interval(found, baseline)),
                f"{paper - rows[0].paper:+.2f}" if paper and rows[0].paper else "",
            ]
        yield [label, bootstrap.bleu(found), *differences, seconds]


def main() -> None:
    parser = options.parser(__doc__)
    parser.add_argument("--tables", nargs="+", choices=_TITLES, default=_TITLES, help="by default, all")
    parser.add_argument("--corpora", nargs="+", choices=SYSTEMS, default=SYSTEMS, help="by default, all")
    asked = parser.parse_args()
    for corpus in asked.corpora:
        lab = Lab(asked.data, corpus, SYSTEMS[corpus], asked.limit)
        for name, rows in tables(corpus).items():
            if name in asked.tables:
                report.table(
                    f"{_TITLES[name]}, {corpus}", _HEADER, compared(lab, rows, name == "6", corpus == "ja-en")
                )
        print(f"\n{time.process_time():,.0f} CPU s so far")


if __name__ == "__main__":
    main()
