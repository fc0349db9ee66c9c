#include "bindings/networks.h"

#include <memory>

#include "bindings/values.h"

namespace marrow::js {

Tensors toTensors(const val& answer) {
  Tensors outputs;
  for (const val& name : itemsOf(val::global("Object").call<val>("keys", answer))) {
    const val tensor = answer[name];
    outputs[name.as<std::string>()] = {toVector<int>(tensor["shape"]), toVector<float>(tensor["values"])};
  }
  return outputs;
}

RunNetwork replay(const val& answers) {
  // Copies of the function share the count.
  return [answers, asked = std::make_shared<size_t>()](const std::string& model, const Tensors& inputs) {
    const val answer = answers[(*asked)++];
    if (answer.isUndefined()) throw Question{model, inputs};
    return toTensors(answer);
  };
}

val fromQuestion(const Question& question) {
  val inputs = val::object();
  for (const auto& [name, tensor] : question.inputs) {
    val item = val::object();
    item.set("shape", val::array(tensor.shape));
    item.set("values", copyOf<float>(tensor.values));
    inputs.set(name, item);
  }
  val result = val::object();
  result.set("model", question.model);
  result.set("inputs", inputs);
  return result;
}

}  // namespace marrow::js
