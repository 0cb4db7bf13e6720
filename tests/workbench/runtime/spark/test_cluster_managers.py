"""What reaches YARN and Kubernetes, here stand-ins on loopback that refuse it, and what cannot work on them."""

import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from queue import Queue

import pytest

from tests.planner.placement.shop import derive, source, target
from tests.support.servers import free_port

pytestmark = [pytest.mark.spark, pytest.mark.extended]

LOCAL = {"spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1"}


@pytest.fixture
def start(project, tmp_path):
    """Starts a run on a master. Nothing of the machine's own Hadoop or Kubernetes settings is seen."""
    project.connect(files={"type": "files", "path": "."}).write("a.csv", "word\nx\n")
    project.flow("f", {"a": source("files", "a.csv"), "b": derive("a", sound="soundex(word)"), "out": target("b")})
    runs = []

    def start(master, conf, **variables):
        project.configure(engine={"spark": {"master": master, "conf": LOCAL | conf}})
        environment = {
            name: value for name, value in os.environ.items() if not name.startswith(("HADOOP", "YARN", "KUBE"))
        }
        environment |= {"KUBECONFIG": str(tmp_path / "none"), "SPARK_LOCAL_IP": "127.0.0.1", **variables}
        command = [Path(sys.executable).with_name("workbench"), "-C", project.root, "run", "f", "--json"]
        runs.append(subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL))
        return runs[-1]

    yield start
    for run in runs:
        run.terminate()
        run.communicate()


def error_of(run):
    return json.load(run.stdout)["error"]


def test_kubernetes_is_asked_for_executors_as_the_settings_say(start):
    pods = Queue()

    class Api(BaseHTTPRequestHandler):
        def do_POST(self):
            sent = self.rfile.read(int(self.headers["Content-Length"]))
            if self.path.endswith("/pods"):
                pods.put((self.path, self.headers["Authorization"], json.loads(sent)))
            self.answer(sent)

        def do_GET(self):
            self.answer(b'{"apiVersion": "v1", "kind": "PodList", "metadata": {"resourceVersion": "1"}, "items": []}')

        def answer(self, body):
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    conf = {
        "spark.kubernetes.namespace": "etl",
        "spark.kubernetes.container.image": "registry.example.com/workbench:1",
        "spark.kubernetes.authenticate.oauthToken": "${env.TOKEN}",
        "spark.kubernetes.executor.enableApiWatcher": "false",
        "spark.executor.cores": "3",
    }
    with ThreadingHTTPServer(("127.0.0.1", 0), Api) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        start(f"k8s://http://127.0.0.1:{server.server_port}", conf, TOKEN="zq7-token")
        path, authorization, pod = pods.get(timeout=120)
        server.shutdown()
    [container] = pod["spec"]["containers"]
    assert (path, authorization) == ("/api/v1/namespaces/etl/pods", "Bearer zq7-token")
    assert (container["image"], container["resources"]["requests"]["cpu"]) == ("registry.example.com/workbench:1", "3")


def test_yarn_is_called_where_its_configuration_says(start, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as manager:
        address = f"<name>yarn.resourcemanager.address</name><value>127.0.0.1:{manager.getsockname()[1]}</value>"
        (tmp_path / "yarn-site.xml").write_text(f"<configuration><property>{address}</property></configuration>")
        start("yarn", {}, HADOOP_CONF_DIR=str(tmp_path))
        manager.settimeout(120)
        with manager.accept()[0] as connection:
            assert connection.recv(4) == b"hrpc"


def test_yarn_without_its_configuration_is_explained(start):
    assert "HADOOP_CONF_DIR or YARN_CONF_DIR must be set" in error_of(start("yarn", {}))


def test_a_connect_server_that_is_down_is_explained(start):
    assert "cannot reach the Spark Connect server" in error_of(start(f"sc://127.0.0.1:{free_port()}", {}))


def test_a_driver_inside_the_cluster_is_refused(start):
    run = start(f"k8s://http://127.0.0.1:{free_port()}", {"spark.submit.deployMode": "cluster"})
    assert "spark.submit.deployMode can only be client" in error_of(run)
