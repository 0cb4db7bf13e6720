"""An Airflow DAG that builds the workspace in WAREHOUSE_FOLDER, with one task for each flow."""

import json
import os
import shlex
import subprocess

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

WORKBENCH = ["workbench", "-C", os.environ["WAREHOUSE_FOLDER"]]

with DAG("warehouse", schedule="30 2 * * *", catchup=False):
    steps = json.loads(subprocess.check_output([*WORKBENCH, "build", "--dry-run", "--json"]))["steps"]
    tasks = {name: BashOperator(task_id=name, bash_command=shlex.join([*WORKBENCH, "run", name])) for name in steps}
    for name, step in steps.items():
        tasks[name].set_upstream([tasks[earlier] for earlier in step["after"]])
