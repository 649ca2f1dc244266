"""Every key here is made up, and put together at run time so that no scanner takes it for real."""

import json

import pytest

from worklore.model.masking import (
    Secret,
    find_secrets,
    mask,
    mask_secrets,
    mask_value,
)
from worklore.model.secrets.finding import SECRET_KINDS

TAIL = "a1B2" * 12
PEM = f"-----BEGIN RSA {'PRIVATE'} KEY-----\n{TAIL}\n{TAIL}\nAb==\n-----END RSA PRIVATE KEY-----"
SECRETS = [
    ("private-key", "", PEM, ""),
    ("private-key", "", PEM.replace("-\n", "-\nVersion: Tool v2\n\n").replace("==", "\n=Qx"), ""),
    ("aws-key", "", "AKIA" + "A1B2" * 4, ""),
    ("aws-secret", "aws_secret_access_key = ", TAIL[:40], ""),
    ("github-token", "", f"ghp_{TAIL}", ""),
    ("github-token", "", f"ghp\\_{TAIL}", ""),
    ("github-token", "", f"github_pat_11_{TAIL}", ""),
    ("gitlab-token", "", f"glpat-{TAIL}", ""),
    ("api-key", "", f"sk-ant-api03-x\\_{TAIL}", ""),
    ("api-key", "Bearer ", f"sk-{TAIL}", ""),
    ("stripe-key", "", f"sk_live_{TAIL}", ""),
    ("slack-token", "", f"xoxb-123-{TAIL}", ""),
    ("slack-webhook", "https://hooks.slack.com/services/", f"T0/B0/{TAIL}", ""),
    ("google-key", "", f"AIza{TAIL[:35]}", ""),
    ("aliyun-key", "", f"LTAI{TAIL[:20]}", ""),
    ("npm-token", "", f"npm_{TAIL}", ""),
    ("pypi-token", "", f"pypi-AgE{TAIL}", ""),
    ("huggingface-token", "", f"hf_{TAIL}", ""),
    ("jwt", "", f"eyJ{TAIL}.eyJ{TAIL}.{TAIL}", ""),
    ("bearer-token", "Authorization: Bearer ", TAIL, "."),
    ("url-password", "postgres://app:", "a1B2-pw", "@db.example.com/app"),
    ("azure-key", "", f"abc8Q~{TAIL[:34]}", ""),
    ("service-token", "", f"dop_v1_{TAIL}", ""),
    ("webhook", "https://open.feishu.cn/open-apis/bot/v2/hook/", TAIL, ""),
    ("password", "DB_PASSWORD=", "a1B2-pw", ""),
    ("key", "api_key: ", TAIL, ""),
]
each_secret = pytest.mark.parametrize(
    ("kind", "before", "secret", "after"), SECRETS, ids=[each[0] for each in SECRETS]
)


def test_every_kind_has_an_example():
    assert {each[0] for each in SECRETS} == set(SECRET_KINDS)


@each_secret
def test_each_kind_is_masked_once_and_lines_stay(kind, before, secret, after):
    text = f"First\n密钥是{before}{secret}{after}，好\nLast"
    lines = "\n" * secret.count("\n")
    assert mask(text) == f"First\n密钥是{before}[masked-{kind}]{lines}{after}，好\nLast"
    assert find_secrets(text) == [Secret(kind, 2)]
    assert find_secrets(mask(text)) == []


@each_secret
def test_each_kind_is_masked_inside_json_which_stays_valid(kind, before, secret, after):
    value = {"notes": [f"Key:\n{before}{secret}{after}"]}
    encoded = json.dumps(value)
    for masked in (json.loads(mask(encoded)), mask_value(value, encoded)):
        assert masked["notes"][0].startswith(f"Key:\n{before}[masked-{kind}]")
        assert "a1b2" not in masked["notes"][0].lower()


def test_a_value_is_masked_where_only_its_key_shows_it_to_be_secret():
    value = {"meta": {"db_password": "Tr0ub4dor&3x"}, "title": 'Say "pass"', "token": "required"}
    for masked in (mask_value(value), mask_value(value, json.dumps(value))):
        assert masked == value | {"meta": {"db_password": "[masked-password]"}}


def test_a_key_spelt_with_escapes_is_masked_once_decoded():
    encoded = f'{{"\\u0067hp_{TAIL}": "\\/home\\/ana\\/x"}}'
    assert mask_value(json.loads(encoded), encoded) == {"[masked-github-token]": "/home/[user]/x"}


@pytest.mark.parametrize("before", ["\\u94a5", "token%3D", "\x1b[32m", "TOKEN_"])
def test_a_key_after_an_escape_is_masked(before):
    assert mask(f"{before}ghp_{TAIL}") == f"{mask(before)}[masked-github-token]"


def test_a_key_with_a_colour_code_inside_is_masked():
    assert mask(f"\x1b[31mghp_\x1b[0m{TAIL}") == "[masked-github-token]"


def test_control_characters_are_shown_and_never_obeyed():
    typed = "\x1b[31mFAILED\x1b[0m \x1b]0;T\x07 a\rb\x9b2J\r\n\tend"
    shown = "FAILED ␛]0;T␇ a b\ufffd2J\n\tend"
    assert mask(typed) == shown
    assert mask_value(["a\b"], json.dumps(["a\b"])) == ["a␈"]
    assert mask_secrets(typed) == typed


def test_a_known_relative_path_is_never_a_home_folder():
    text = "页面/home/cart/a.ts 在/home/ana/a.ts"
    paths = ["页面/home/cart/a.ts", "/home/ana/a.ts"]
    assert mask(text, paths) == "页面/home/cart/a.ts 在/home/[user]/a.ts"


@pytest.mark.parametrize(
    "text",
    [
        "Commit 3f786850e387550fdab836ed7e6dc881de23001b, a1b2c3d and sha256:" + "ab12" * 16,
        "Id 123e4567-e89b-12d3-a456-426614174000",
        "See task-admin-user-management-page-redesign and risk-" + "ab12" * 8,
        "Keys start with sk-ant- or ghp_, and npm_config_cache is a setting.",
        "A PEM file starts with -----BEGIN PRIVATE KEY----- and goes on.",
        "Authorization: Bearer YOUR_ACCESS_TOKEN_GOES_IN_THIS_PLACE",
        "https://user:password@host redis://:${PASSWORD}@host mysql://root:<pw>@host",
        "postgres://postgres:postgres@localhost https://me:your_token@example.com",
        "http://localhost:3000?mail=ana@example.com ssh://git@example.com:22/a.git",
        "src/pages/home/index.vue src\\home\\index.vue https://example.com/home/news ~/home/x",
        "app/(shop)/home/cart/a.ts app/[[...id]]/Users/list.ts src/页面/home/a lib/c++/home/a.h",
    ],
)
def test_ordinary_text_is_untouched(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Logs are in /home/{}.", "ana"),
        ("见src/a.py和/home/{}/a", "ana"),
        ("[INFO]/home/{}/a", "ana"),
        ("`/Users/{}/src`", "ana.lee"),
        ("file:///home/{}/a", "林晓"),
        ("C:\\Users\\{}\\AppData", "Ana Lee"),
        ('"C:\\\\Users\\\\{}\\\\src"', "ana"),
        ("/mnt/c/Users/{}/src", "ana"),
        ("\\\\wsl$\\Ubuntu-22.04\\home\\{}\\src", "ana"),
    ],
)
def test_user_names_are_masked_in_output_but_not_in_storage(text, name):
    assert mask(text.format(name)) == text.format("[user]")
    assert mask_secrets(text.format(name)) == text.format(name)
    assert find_secrets(text.format(name)) == []
