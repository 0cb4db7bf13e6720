import pytest

from tests.support.pipelines import run

APPLICATION = """
    import os, sys
    from pyspark.sql import SparkSession

    spark = SparkSession.builder.getOrCreate()
    with open(os.environ["WORKBENCH_OUTPUTS"], "w") as outputs:
        print(f"told={sys.argv[1]} {spark.conf.get('spark.own.note')}", file=outputs)
    """


@pytest.mark.spark
def test_an_application_gets_its_arguments_and_properties(project):
    project.write("jobs/app.py", APPLICATION)
    step = {"type": "spark", "application": "jobs/app.py", "arguments": ["a b"], "master": "local[1]"}
    step |= {"conf": {"spark.own.note": "c=d \\é"}, "outputs": {"told": "string"}}
    result = run(project, {"app": step})
    assert (result.steps["app"].error, result.steps["app"].outputs["told"][1]) == (None, "a b c=d \\é")
