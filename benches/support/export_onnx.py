"""Writes the shipped default encoder as an ONNX graph with ONNX's own LSTM operator. Usage: export_onnx.py FILE"""

import sys

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file

model = load_file("models/default.safetensors")
nodes, constants = [], []


def matrix(name):
    return model[f"{name}.weight"] * model[f"{name}.scale"]


def op(kind, *inputs, **attributes):
    def named(value):
        if isinstance(value, str):
            return value
        constants.append(numpy_helper.from_array(np.asarray(value), f"constant{len(constants)}"))
        return constants[-1].name

    nodes.append(helper.make_node(kind, [named(value) for value in inputs], [f"node{len(nodes)}"], **attributes))
    return nodes[-1].output[0]


def dense(x, name, columns=slice(None)):
    return op("Add", op("MatMul", x, matrix(name)[:, columns]), model[f"{name}.bias"][columns])


def by_keys(name):
    table = op("Identity", matrix(name))
    return op("Add", op("Gather", table, "key"), op("Gather", table, "previous"))


def lstm(x, name):
    units = len(matrix(f"{name}.state"))

    def by_direction(columns):
        # ONNX orders the gates input, output, forget, cell.
        return columns.T.reshape(2, 4, units, -1)[:, [0, 3, 1, 2]].reshape(2, 4 * units, -1)

    parts = [f"{name}.input", f"{name}.state"]
    bias = np.concatenate([by_direction(model[f"{part}.bias"])[..., 0] for part in parts], axis=1)
    states = op("LSTM", x, *(by_direction(matrix(part)) for part in parts), bias, direction="bidirectional", hidden_size=units)
    return op("Add", x, op("Reshape", op("Transpose", states, perm=[0, 2, 1, 3]), [0, 0, -1]))


x = op("Tanh", op("Add", dense("timings", "project.timings"), by_keys("project.keys")))
x = lstm(lstm(x, "lstm1"), "lstm2")
channels = matrix("pool.keys").shape[1]
shared = op("Tile", dense(x, "pool.values", slice(channels, None)), [1, 1, channels // 16])
gates = op("Sigmoid", op("Add", by_keys("pool.keys"), shared))
sums = op("ReduceSum", op("Mul", gates, dense(x, "pool.values", slice(channels))), [0], keepdims=0)
pooled = op("Div", sums, op("Add", op("ReduceSum", gates, [0], keepdims=0), np.float32(1)))
output = dense(op("Relu", dense(pooled, "head.hidden")), "head.output")

inputs = [helper.make_tensor_value_info("timings", TensorProto.FLOAT, ["keys", "runs", 16])]
inputs += [helper.make_tensor_value_info(name, TensorProto.INT32, ["keys", "runs"]) for name in ["key", "previous"]]
outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["runs", matrix("head.output").shape[1]])]
graph = helper.make_graph(nodes, "keyprint", inputs, outputs, constants)
onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9), sys.argv[1])
