"""Limits of classes' metadata that `java` does not share."""


def output_of(space, case):
    return space.jaot("run", "-cp", space.classes, "MetadataExhaustion", case).succeeded().stdout


def test_a_full_metadata_space_is_an_error_that_a_program_recovers_from(space):
    assert output_of(space, "fill") == "Metaspace past 500 MB\n" * 2


def test_a_hierarchy_may_be_deeper_than_the_stack(space):
    assert output_of(space, "chain") == "class C69999 true\n"
