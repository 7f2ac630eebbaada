import json

import pytest

from schemas.records import Layout

ITEMS = [{"id": number, "text": text} for number, text in enumerate(["tahi", "rua\n\nē", "toru"])]
LINES = "".join(json.dumps(item, ensure_ascii=False) + "\n" for item in ITEMS)
TIME = "Wed Oct 10 20:19:24 +0000 2018"


def lines(*items):
    return "".join(json.dumps(item) + "\n" for item in items)


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize(
    "content",
    [
        LINES,
        LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        LINES.encode("utf-16"),
        json.dumps(ITEMS),
        json.dumps(ITEMS, indent=2),
        "[\n" + ",\n".join(map(json.dumps, ITEMS)),
        "[" + ",\n".join(map(json.dumps, ITEMS)) + "]",
        "".join(json.dumps(item, indent=1) for item in ITEMS),
        json.dumps({"count": 3, "documents": ITEMS}, indent=1),
        json.dumps({"data": ITEMS}),
    ],
    ids=range(10),
)
def test_every_layout_of_json(read, name, content):
    found = read({name: content})
    assert not found.rejects
    assert [(r.source_id, r.text, r.layout) for r in found.records] == [
        (str(item["id"]), item["text"], Layout.PROSE) for item in ITEMS
    ]


@pytest.mark.parametrize("bad", ['{"text": "mo', "[1, 2", "5", '{"text": 5}', '{"text": null}', '{"a": 1}', "{}"])
@pytest.mark.parametrize("at", [0, 1])
def test_a_bad_line_is_one_reject(read, bad, at):
    rows = LINES.splitlines()
    found = read({"a.jsonl": "\n".join([*rows[:at], bad, *rows[at:]])})
    assert len(found.records) == 3
    assert [reject.locator for reject in found.rejects] == [f"line {at + 1}"]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_bad_item_in_an_array_is_one_reject(read, indent):
    found = read({"a.json": json.dumps(ITEMS, indent=indent).replace('"id": 1', '"id": oops')})
    assert found.texts == ["tahi", "toru"]
    assert [reject.locator for reject in found.rejects] == ["record 2"]


def test_nearly_json(read):
    content = (
        b'{"id": 123456789012345678901234, "text": "a"}\n{"text": "pai \\ud83d", "n": NaN}\n{"text": "t\xebr\xe4"}'
    )
    found = read({"a.jsonl": content})
    assert found.texts == ["a", "pai \ufffd", "tërä"]
    assert found.records[0].source_id == "123456789012345678901234"


def test_other_fields_become_text_and_nested_ones_can_be_named(read):
    item = {"post": {"body": "āe"}, "Author": ["Mere", "Hēmi"], "n": 2, "ok": True, "no": None, "tags": ["ā"]}
    [record] = read({"a.jsonl": lines(item)}, columns={"text": "post.body"}).records
    assert (record.text, record.author) == ("āe", "Mere; Hēmi")
    assert record.metadata == {"post": '{"body":"āe"}', "n": "2", "ok": "true", "tags": '["ā"]'}


def test_tweets_from_api_1(read):
    base = {"created_at": TIME, "id": 1.05e18, "id_str": "1050118621198921728", "user": {"screen_name": "mere"}}
    long = base | {"text": "Kia…", "extended_tweet": {"full_text": "Kia ora @hemi &amp; koutou &lt;3"}}
    found = read({"a.jsonl": lines(long, base | {"text": "x", "retweeted_status": {"id": 1}})})
    [tweet] = found.records
    assert (tweet.text, tweet.layout) == ("Kia ora @hemi & koutou <3", Layout.TWEET)
    assert (tweet.source_id, tweet.author, tweet.date) == ("1050118621198921728", "mere", "2018-10-10")
    assert found.reasons == ["retweet"]


def test_tweets_from_api_2(read):
    data = [
        {"id": "11", "author_id": "5", "text": "Kia…", "note_tweet": {"text": "Kia ora"}},
        {"id": "12", "text": "x", "referenced_tweets": [{"type": "retweeted"}]},
        {"id": "13", "text": "Āe", "referenced_tweets": [{"type": "quoted"}]},
    ]
    response = {"data": data, "includes": {"users": [{"id": "5", "username": "mere"}]}, "errors": [{"value": "14"}]}
    found = read(
        {"a.json": f"Batch 1, Code 200\n{json.dumps(response)}\nBatch 2, Code 200\n" + lines({"errors": [{}]})}
    )
    assert [(r.text, r.author, r.layout) for r in found.records] == [
        ("Kia ora", "mere", "tweet"),
        ("Āe", None, "tweet"),
    ]
    assert found.reasons == ["retweet", "no text", "no text"]


def test_indented_responses_between_batch_lines(read):
    response = json.dumps({"data": [{"id": "11", "text": "Kia ora"}]}, indent=2)
    found = read({"a.json": f"Batch 1, Code 200\n{response}\nBatch 2, Code 200\n{response}\n"})
    assert (found.texts, found.rejects) == (["Kia ora"] * 2, [])


def test_a_twitter_archive_gives_its_tweets_and_not_its_private_messages(read):
    tweets = [{"tweet": {"id_str": "1", "full_text": text, "created_at": TIME}} for text in ("Mōrena", "RT @a: x")]
    found = read(
        {
            "data/direct-messages.js": 'window.YTD.direct_messages.part0 = [{"text": "he mea muna"}]',
            "data/tweets.js": "window.YTD.tweets.part0 = " + json.dumps(tweets, indent=2),
        }
    )
    assert (found.texts, found.reasons) == (["Mōrena"], ["not tweets", "retweet"])


def test_the_reo_maori_twitter_corpus(read):
    found = read(
        {
            "full.csv": "id,url,user.id,date,content_with_emojis,,maori_words\n"
            "12',None,7',2019-01-02 03:04,<user> āe,,āe\n",
            "hydrated.csv": "id\tmaori_words\tcontent\tcontent_with_emojis\n1\tx\tpai\tpai 😀\n2\tx\tNone\tNone\n",
            "ids.csv": "id\tmaori_words\tpercent_maori\n1\tx\t100\n2\tx\t90\n",
            "ids.txt": "1050118621198921728\n1050118621198921729\n",
        }
    )
    assert [(r.source_id, r.text, r.author) for r in found.records] == [("12", "<user> āe", "7"), ("1", "pai 😀", None)]
    assert found.reasons == ["tweet with no text", "tweet ids with no text", "tweet ids with no text"]


def test_bare_fields_are_tweets_only_where_the_name_or_the_recipe_says_so(read):
    content = lines({"id": 1, "text": "a &amp; b"})
    assert read({"a.jsonl": content}, format="tweets").texts == ["a & b"]
    assert read({"my-tweets.jsonl": content, "tweets.csv": "text\nRT @a: b"}).texts == ["a &amp; b", "a & b"]


def test_digitalnz(read):
    item = {"id": 9, "title": "HE HUI", "publisher": ["Te Karere"], "date": ["1897-12-21T00:00:00.000Z", "1900"]}
    item |= {"fulltext": "Kua tu te hui.", "landing_url": "https://example.org/9"}
    [record] = read({"a.json": json.dumps({"search": {"result_count": 1, "results": [item]}})}).records
    assert (record.text, record.date, record.url) == ("Kua tu te hui.", "1897-12-21", "https://example.org/9")
    assert record.metadata["periodical"] == "Te Karere"
