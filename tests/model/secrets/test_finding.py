"""Every secret here is made up, and joined at run time so that no scanner takes it for real."""

import json

import pytest

from worklore.model.masking import find_secrets, mask, mask_secrets

KEY = "Zq8Lm" + "4Tx7Rb2Wn9Yc5Vd1Kf6Hg3Js0Pa8Ue4Io7q"
HEX = "9f3c" + "1a7e5b2d8c4f6a0e3b7d9c1f5a2e"
WORD = "Tq7" + "lm2zx"


@pytest.mark.parametrize(
    ("line", "secret"),
    [
        *(
            ("mysql://root:{}@db.example.org:3306/x", f"{a}{WORD}")
            for a in ["Ab@", "P@ss", "%21", "$", "*", "#"]
        ),
        ("smtp://ana@example.org:{}@smtp.example.org:587", WORD),
        ("redis://:{}@cache:6379/0", WORD),
        ("amqp://app:{}@queue/x", f"{KEY[:9]}/{KEY[9:]}"),
        ("https://{}@git.example.org/a.git", KEY),
        ("postgres://app:{}@db/x", f"123#{WORD}"),
        ("root:{}@tcp(127.0.0.1:3306)/shop", f"Ab@{WORD}"),
        ("postgres://app:{}@db/x", "$uper" + "Secret"),
        ("redis://:{}@cache/0", "$un" + "shine"),
        ("get(url, auth=('user','{}'))", "real" + "password"),
        ('HTTPBasicAuth(name, "{}")', WORD),
        ('new NetworkCredential("ana@example.org", "{}");', WORD),
        ("password: {}", "blue_sky7"),
        ("jdbc:oracle:thin:scott/{}@db:1521:orcl", WORD),
        ("DB_PASSWORD={}", WORD),
        *(("DB_PASSWORD={}", f"{a}{WORD}") for a in ["p(a)", "<", "[", "{"]),
        ("DB_PASSWORD={}", "Jo.Smith84"),
        ("JWT_SECRET={}", "supersecretkey"),
        ("DB_PW={}", WORD),
        *(('DB_PASSWORD="{}"', f"ab3{a}Kx9-Qz") for a in ["'", "\\", "ä"]),
        ("DB_PASSWORD_PROD={}", "Summer" + "2024!"),
        ('{{"name": "DB_PASSWORD", "value": "{}"}}', WORD),
        ("The password for the staging database is {}, for now", WORD),
        ("I set the password to `{}`.", WORD),
        ("Password (staging): {}", WORD),
        ("密码改成了 {}", WORD),
        ('db.setPassword("{}")', WORD),
        ('password: SecretStr = SecretStr("{}")', WORD),
        ('const API_KEY: &str = "{}";', KEY),
        ('const apiKey =\n  "{}";', KEY),
        ('SECRET_KEY = b"{}"', KEY),
        ("process.env.API_KEY || '{}'", KEY),
        ('"tokens": ["{}"]', KEY),
        ("API key:\n\n```text\n{}\n```", KEY),
        ('gh secret set DEPLOY --body "{}"', KEY),
        ("[![CI](https://example.org/a.svg?token={})](https://example.org)", KEY),
        ("API_KEY={}", "shopkey2026"),
        ("HASH_SALT={}", KEY),
        ("| password | {} |", WORD),
        ("账号 admin，密码 {}", WORD),
        ("password: |\n  {}", WORD),
        ("api_key: >-\n  {}", KEY),
        ("Cookie: lang=en; sessionid={}; theme=dark", KEY),
        ("az login -u ana -p {}", WORD),
        ("DB_PASSWORD={}", "correct-horse-battery"),
        ("export SMTP_PASS='{}'", f"{WORD}!;x"),
        ('+  12\tJWT_SECRET="{}" # rotate', HEX),
        ("# SECRET_KEY_BASE={}", HEX),
        ("DB\\_PASSWORD={}", WORD),
        ("  password: {}", WORD),
        ('{{"clientSecret": "{}", "id": 3}}', KEY),
        ("spring.datasource.password = {}", "Admin@123"),
        ("- **Password**: `{}`", WORD),
        ("数据库密码是 {}，不要外传", WORD),
        ("The password is {}.", WORD),
        ("<password>{}</password>", WORD),
        ('<add key="ClearTextPassword" value="{}" />', WORD),
        ("- name: DB_PASSWORD\n  value: {}", WORD),
        ("Server=db;User Id=sa;Password={};Encrypt=true", "sunflower"),
        ("jdbc:mysql://db/x?user=root&password={}&ssl=true", WORD),
        ("AccountName=logs;AccountKey={};EndpointSuffix=core.windows.net", f"{KEY}+/a=="),
        ("https://a.blob.core.windows.net/c?sv=2024&sig={}", f"{KEY}%3D"),
        ("aws configure set aws_secret_access_key {}", KEY),
        ("secret_access_key：{}", KEY),
        ("AWS_SESSION_TOKEN={}", f"{KEY}//{KEY}"),
        ("MAILER_API_KEY={}", "123e4567-e89b-12d3-a456-426614174000"),
        ("client = Client(api_key='{}')", HEX),
        ('os.environ["API_TOKEN"] = "{}"', KEY),
        ("| API key | {} |", KEY),
        ("curl -H 'X-Api-Key: {}' https://example.org", HEX),
        ("authorization: bearer {}", KEY),
        ("Authorization: Basic {}", "YW5hOlRxN2xtMnp4OQ=="),
        ("curl -s -u ana:{} https://example.org", WORD),
        ("mysql -u root -p{} shop", WORD),
        ("tool login --password {} --quiet", WORD),
        ("CREATE USER ana IDENTIFIED BY '{}';", WORD),
        ("//registry.example.org/:_authToken={}", KEY),
        ("https://discord.com/api/webhooks/123456789012345678/{}", KEY),
        *(
            ("Use {} today.", prefix + KEY)
            for prefix in ("SG.", "hvs.", "dckr_pat_", "AKID", "gsk_")
        ),
    ],
)
def test_a_secret_is_masked_whole_and_its_surroundings_stay(line, secret):
    text = line.format(secret)
    [found] = find_secrets(text)
    expected = line.format(f"[masked-{found.kind}]")
    assert mask_secrets(text) == expected
    assert find_secrets(expected) == []
    assert json.loads(mask(json.dumps([text], ensure_ascii=False))) == [expected]


def test_an_aws_secret_is_known_by_the_id_before_it():
    assert mask(f"AKIA{KEY[:16].upper()},{KEY}") == "[masked-aws-key],[masked-aws-secret]"


@pytest.mark.parametrize(
    "margin",
    ["+", "-", "# ", " * ", "// ", "> ", "    {}→", "{}\t", "{} | ", "id.pem:{}:", "id.pem-{}-"],
)
def test_a_private_key_is_masked_behind_any_margin(margin):
    edge = "-----{} EC PRIVATE " + "KEY-----"
    lines = [edge.format("BEGIN"), KEY * 2, f"7/{KEY}", "Qw9x==", edge.format("END")]
    text = "\n".join(margin.format(number) + line for number, line in enumerate(lines, 8))
    masked = margin.format(8) + "[masked-private-key]" + "\n" * 4
    assert mask(f"{text}\nAfter") == f"{masked}\nAfter"


@pytest.mark.parametrize(
    "text",
    [
        "DB_PASSWORD=${DB_PASSWORD} API_KEY=<your key> JWT_SECRET=change-me TOKEN=$TOKEN",
        "API_KEY=your-api-key-here-123 POSTGRES_PASSWORD=postgres SECRET=xxxxxxxx PASSWORD=",
        "password: string; password = hash_password(raw); secret: SecretStr; pwd=os.getcwd()",
        "password=request.password, token = config.oauth2.accessToken, passwd: bytes32",
        'password: "Enter your password", max_tokens=4096, PASSWORD_MIN_LENGTH=12345678',
        "DB_PASSWORD_FILE=/run/secrets/db1 PWD=/srv/app2 TOKEN_URL=https://example.org/v2/a1B2c3",
        f"cache_key={HEX} Idempotency-Key: {HEX} public_key={KEY} key: {HEX} api_key_id={HEX}",
        f"Tests pass {HEX}; PASS: 120ms; first pass: 3.5s; rotate the token {HEX}",
        "postgres://app:$DB_PASS@db redis://:%s@host http://localhost:3000/@scope/pkg",
        "mysql://app:$dbPassword@db https://id:$clientSecret@host ftp://ana:$secret@host",
        "login(password=password1_field); save(password=new_password2)",
        "auth=('user', 'password'); auth=(user, pass_word1); requireAuth('admin', 'editor')",
        "authors = ('Ana', 'Roberto'); auth = ('basic', 'bearer', 'digest')",
        "The password is base64-encoded. The secret is 32-byte. password: argon2id",
        "USE_SECRET=enabled MAX_TOKEN=12345678 AUTH=oauth2_pkce FEATURE_KEY=launch2026",
        f'The API key id is {KEY}. The public key is {KEY}. {{"token": null, "trace": "{KEY}"}}',
        f"API_KEY=\nBUILD={KEY}\nThe token was fixed. Its trace is {KEY}",
        f"The password was reset in commit: {HEX}; the token docs: https://example.org/?v={KEY}",
        f"Sent [masked-github-token] and the trace is {KEY}",
        'PWD=C:\\work\\app2 get_secret("prod-db-v2") PASSWORD_HASHER=Argon2Hasher',
        "user:password@tcp(host) %s:%s@tcp(%s) DB_PASSWORD=${S3_K8S_B64_PASSWORD}",
        f"![Password prompt](https://example.org/{HEX}/prompt.svg)",
        "docker run --name mysql -p3306:3306; pytest -k login -p no:cacheprovider",
        "DB_PASSWORD=password DB_PASSWORD=mypassword JWT_SECRET=test_secret SECRET=config.secret",
        "secret_manager_integration_notes sk-learn-compatible-estimator-design 密码：至少8位",
    ],
)
def test_names_variables_and_examples_are_left_alone(text):
    assert mask(text) == text
