"""Masking beside gitleaks' rules: `python tests/benchmarks/secret_rules.py gitleaks.toml ROOT...`.

Each rule's own pattern generates made-up secrets. Whatever is found in a ROOT is listed, to be
read for false alarms.
"""

import random
import re
import string
import sys
import tomllib
import warnings
from pathlib import Path
from re import _parser

from worklore.model.masking import mask_secrets
from worklore.model.secrets.finding import secret_spans

SAMPLES = 20
VISIBLE = string.ascii_letters + string.digits + " "
CATEGORIES = {"CATEGORY_DIGIT": string.digits, "CATEGORY_WORD": f"{VISIBLE[:62]}_"}
# Most rules are a vendor's name, an assignment, and then a value of no particular shape.
NAMED = re.compile(r"\[\\s'\"\]\{0,3\}.*?\{0,5\}(?P<value>\(.*\))\(\?:\[\\x60")


def characters(members):
    if members[0][0].name == "NEGATE":
        return [each for each in VISIBLE if each not in characters(members[1:])]
    found = []
    for operation, value in members:
        if operation.name == "RANGE":
            found += map(chr, range(value[0], value[1] + 1))
        else:
            found += chr(value) if operation.name == "LITERAL" else CATEGORIES.get(value.name, " ")
    return found


def generate(parsed, chance):
    text = ""
    for operation, value in parsed:
        if operation.name == "LITERAL":
            text += chr(value)
        elif operation.name == "IN":
            text += chance.choice(characters(value))
        elif operation.name in ("ANY", "NOT_LITERAL"):
            text += chance.choice(VISIBLE[:62])
        elif operation.name == "BRANCH":
            text += generate(chance.choice(value[1]), chance)
        elif operation.name == "SUBPATTERN":
            text += generate(value[-1], chance)
        elif operation.name.endswith("_REPEAT"):
            count = chance.randint(value[0], min(value[1], value[0] + 20))
            text += "".join(generate(value[2], chance) for _ in range(count))
    return text


def is_caught(rule, chance):
    named = NAMED.search(rule["regex"])
    pattern = re.sub(r"\(\?:\[\\x60.*\)$", "", named["value"] if named else rule["regex"])
    pattern = pattern.replace("(?i)", "").replace("[:alnum:]", "a-zA-Z0-9").replace(r"\z", "$")
    secret = generate(_parser.parse(pattern), chance).strip()
    line = f"{rule['id'].upper().replace('-', '_')}={secret}" if named else f"Use {secret} now."
    return mask_secrets(line) != line


def main(rules_file, *roots):
    warnings.simplefilter("ignore")
    rules = tomllib.loads(Path(rules_file).read_text("utf-8"))["rules"]
    chance = random.Random(1)
    caught = {
        rule["id"]: sum(is_caught(rule, chance) for _ in range(SAMPLES))
        for rule in rules
        if "regex" in rule
    }
    missed = [f"{name} ({count})" for name, count in caught.items() if count < SAMPLES * 0.9]
    print(f"{len(caught) - len(missed)} of {len(caught)} rules, at 90% of their samples or more")
    print(f"The rest, with how many of {SAMPLES} were caught: {', '.join(missed)}")
    for root in roots:
        for file in sorted(
            each for each in Path(root).rglob("*") if each.suffix in (".md", ".json")
        ):
            text = file.read_text("utf-8-sig")
            for start, end, kind in secret_spans(text):
                print(f"{file.name}: {kind}: {text[max(0, start - 30) : end]!r}")


if __name__ == "__main__":
    main(*sys.argv[1:])
