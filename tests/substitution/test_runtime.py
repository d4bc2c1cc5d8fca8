import os
import subprocess
import sys

PROGRAM = """
from onnx import TensorProto, helper
from sensedb.runtime import open_session
ends = [[helper.make_tensor_value_info(name, TensorProto.FLOAT, [1])] for name in "xy"]
graph = helper.make_graph([helper.make_node("Relu", ["x"], ["y"])], "one", *ends)
model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 20)], ir_version=9)
open_session(model.SerializeToString())
"""


def test_running_a_model_leaves_no_device_id(tmp_path):
    folders = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "TMPDIR"), str(tmp_path))
    # ONNX Runtime also keeps quiet where it sees the variables of a CI service.
    paths = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    subprocess.run([sys.executable, "-c", PROGRAM], env=paths | folders, check=True)
    assert list(tmp_path.rglob("*")) == []
