from tests.support import paths, write

FILES = {
    "a/title.md": "# Migrating databases\nSome steps.\n",
    "a/body.md": "# Notes\nWe migrated the database yesterday.\n",
    "a/trait-objects.md": "# Dispatch\nNothing else.\n",
    "b/secret.md": "# Zanzibar\nzanzibar\n",
    "a/code.py": "database migration\n",
}


def ranked(service, text, **options):
    return [result["path"] for result in service.rank(text, **options)["results"]]


def test_stems_match_and_titles_weigh_more(service, add):
    add(FILES)
    assert ranked(service, "database migrations") == ["a/title.md", "a/body.md"]
    assert service.rank("yesterday")["results"][0]["matched_section"] == "# Notes"


def test_slips_are_mended_in_text_and_in_names(service, add):
    add(FILES)
    assert ranked(service, "objects tarit") == ["a/trait-objects.md"]
    assert service.rank("yestrdey")["corrections"] == {"yestrdey": "yesterday"}


def test_words_with_digits_and_accents_are_mended(service, add):
    common = {f"{number}.md": "coffee cache chaff\n" for number in range(20)}
    add(common | {"a.md": "keccak256 sha256 café été\n"})
    meant = {"kecak256": "keccak256", "caffe": "café", "ete": "été"}
    assert service.rank("kecak256 caffe ete sha257")["corrections"] == meant


def test_a_correction_never_comes_from_outside_the_scope(service, add):
    add(FILES)
    assert ranked(service, "zanzibra") == ["b/secret.md"]
    assert service.rank("zanzibra", collection="a") == {
        "query": "zanzibra",
        "total": 0,
        "returned": 0,
        "results": [],
    }


def test_it_follows_edits(service, add):
    write(add(FILES), {"b/secret.md": "# Pelicans\n"})
    assert (ranked(service, "pelican"), ranked(service, "zanzibar")) == (["b/secret.md"], [])


def test_the_fallback_runs_only_on_no_hit(service, add):
    add(FILES)
    assert "ranked" not in service.grep("database", then_ranked=True)
    reply = service.grep("databse steps", then_ranked=True)
    assert (reply["results"], reply["ranked"]["results"][0]["path"]) == ([], "a/title.md")


def test_a_megabyte_of_distinct_tokens_is_ranked_to_its_end(service, add):
    add(
        {
            "big.json": " ".join(f"t{n:x}z" for n in range(250_000)) + " albatross\n",
            "long.md": "y" * 200_000,
        }
    )
    assert ranked(service, "albatrosses") == paths(service, "albatross") == ["big.json"]


MEANT = {
    "secuirty": ("security", "securify"),
    "recieve": ("receive", "recipe"),
    "etherium": ("ethereum", "exthereum"),
    "transacton": ("transaction", "transactor"),
    "plugn": ("plugin", "plug"),
    "storge": ("storage", "store"),
    "acount": ("account", "count"),
    "wprd": ("word", "ward"),
}


def test_a_slip_is_mended_to_the_likeliest_word_alone(service, add):
    common = " ".join(meant for meant, _ in MEANT.values())
    files = {f"{n}.md": f"{common} plug store count\n" for n in range(20)}
    add(files | {"rare.md": " ".join(other for _, other in MEANT.values()), "slip.md": "recieve\n"})
    for typed, (meant, _) in MEANT.items():
        reply = service.rank(typed, limit=50)
        assert reply["corrections"] == {typed: meant}
        assert "rare.md" not in [result["path"] for result in reply["results"]]


def test_a_word_that_is_there_is_left_alone(service, add):
    add({f"{n}.md": "big trait refund\n" for n in range(20)} | {"rare.md": "zig trail\n"})
    for word in ("zig", "trail", "refunds", "the"):
        assert "corrections" not in service.rank(word), word


def test_operators_get_a_hint(service, add):
    add(FILES)
    for query in ("status:final steps", "status: final", "steps -notes", "a OR b"):
        assert "no operators" in service.rank(query)["hint"]
    for query in ("trait-objects", "std::io at 10:30", "https://example.org", "--dry-run"):
        assert "hint" not in service.rank(query)


def test_a_narrowed_token_is_offered_only_spellings_from_its_scope(service, add, token_for):
    add({"a/plan.md": "launched\n", "a/rockets.md": "text\n", "b/secret.md": "launching\n"})
    narrowed = service.acting_as(service.authenticate(token_for(collection="a")))
    # The word outside has the same stem as the one inside, and is the nearer to what was typed.
    assert service.rank("launchimg")["corrections"] == {"launchimg": "launching"}
    assert "launching" not in str(narrowed.rank("launchimg"))
    assert narrowed.rank("lanuched rokcets")["corrections"] == {
        "lanuched": "launched",
        "rokcets": "rockets",
    }
