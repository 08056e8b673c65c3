import json
import re
from dataclasses import asdict
from pathlib import Path

from dragoman.engine.recipe import Recipe

PAGE = (Path(__file__).parents[2] / "docs/recipes.md").read_text(encoding="utf-8")


def test_every_key_is_documented_with_its_default():
    documented = dict(re.findall(r"^\| `(\w+)` \| `([^`]+)` \|", PAGE, re.MULTILINE))
    assert documented == {name: json.dumps(value) for name, value in asdict(Recipe()).items()}


def test_the_examples_are_valid():
    examples = [Recipe.from_toml(text) for text in re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)]
    assert examples and Recipe() not in examples
