def test_a_batch_holds_few_files_where_their_hits_are_long(service, add):
    line = "kingfisher " * 100
    add({f"{n}.md": f"{line}\n" * 600 for n in range(5)})
    batches = [event for event in service.batches("kingfisher") if event["type"] == "batch"]
    assert [len(batch["paths"]) for batch in batches] == [2, 2, 1]
    assert [text for batch in batches for text in batch["texts"]] == ["\n".join([line] * 600)] * 5
