// A program of the build: it prints web/core/marrow.d.ts, from the lists of fields and of operations.
#include <iostream>
#include <sstream>

#include "bindings/js/arrays.h"
#include "bindings/js/operations.h"

namespace marrow::js {
namespace {

constexpr const char* kModule = R"(
/** How far a call has got. With a request, `resume` continues it. */
export type Step =
  | { value: unknown }
  | { request: InferenceRequest }
  | { code: string; message: string; reason?: Notice };

export interface ModelHandle {
  open(file: ModelFile, notices: () => Notice[], onProgress: OnProgress): Step;
  call(name: keyof Operations, args: unknown[]): Step;
  resume(result: InferenceResult): Step;
  delete(): void;
}

export interface Core {
  ModelHandle: new () => ModelHandle;
  operationNames(): (keyof Operations)[];
}

export default function createCore(options: object): Promise<Core>;
)";

// The bodies of the interfaces that have been met, by name.
std::map<std::string, std::string>& interfaces() {
  static std::map<std::string, std::string> all;
  return all;
}

template <class T>
std::string typeOf();

struct Members {
  std::string indent = "  ";
  std::string text;

  template <class T>
  Members& field(const std::string& name, const T& /*value*/) {
    return add(name, typeOf<T>());
  }

  template <class T>
  Members& field(const std::string& name, const std::optional<T>& /*value*/) {
    return add(name + "?", typeOf<T>());
  }

  template <class T>
  Members& optional(const std::string& name, const T& /*value*/, const T& /*absent*/ = {}) {
    return add(name + "?", typeOf<T>());
  }

  void group(const std::string& name, auto describeGroup) {
    Members inner{indent + "  ", ""};
    describeGroup(inner);
    add(name, "{\n" + inner.text + indent + "}");
  }

  Members& add(const std::string& name, const std::string& type) {
    text += indent + name + ": " + type + ";\n";
    return *this;
  }
};

// `names` holds one for each parameter that the binding does not supply.
template <class... Parameters>
std::string parameterList(const std::string& names) {
  std::istringstream words(names);
  std::string list;
  const auto add = [&]<class Parameter>() {
    if constexpr (!Supplied<Parameter>) {
      std::string name;
      if (!(words >> name)) throw std::logic_error("A parameter has no name among: " + names);
      list += (list.empty() ? "" : ", ") + name + ": " + typeOf<std::decay_t<Parameter>>();
    }
  };
  (add.template operator()<Parameters>(), ...);
  return "(" + list + ")";
}

template <class Result, class... Parameters>
std::string functionType(std::type_identity<std::function<Result(Parameters...)>> /*type*/) {
  return parameterList<Parameters...>("first second third") + " => " + typeOf<Result>();
}

template <class Result>
std::string promiseType(std::type_identity<Task<Result>> /*type*/) {
  return "Promise<" + typeOf<Result>() + ">";
}

template <class T>
std::string numbersType() {
  if constexpr (Coefficients<T>) {
    constexpr size_t count = sizeof(T) / sizeof(typename T::Scalar);
    if (count > 4) return "number[]";
    return count == 3 ? "[number, number, number]" : "[number, number, number, number]";
  } else {
    using Scalar = ScalarOf<std::remove_const_t<typename T::value_type>>::Type;
    return (std::is_floating_point_v<Scalar> ? "Float" : "Uint") + std::to_string(8 * sizeof(Scalar)) +
           "Array";
  }
}

template <class T>
std::string typeOf() {
  if constexpr (std::is_void_v<T>) {
    return "void";
  } else if constexpr (std::is_arithmetic_v<T>) {
    return std::is_same_v<T, bool> ? "boolean" : "number";
  } else if constexpr (std::is_same_v<T, std::string>) {
    return "string";
  } else if constexpr (std::is_enum_v<T>) {
    std::string choices;
    for (const std::string_view name : namesOf(T{}))
      choices += (choices.empty() ? "'" : " | '") + std::string(name) + "'";
    return choices;
  } else if constexpr (kIsInstance<T, std::optional>) {
    return typeOf<typename T::value_type>() + " | undefined";
  } else if constexpr (kIsInstance<T, std::function>) {
    return functionType(std::type_identity<T>());
  } else if constexpr (kIsInstance<T, Task>) {
    return promiseType(std::type_identity<T>());
  } else if constexpr (std::is_same_v<T, Pixels::Channels>) {
    return "Uint8Array | Uint8ClampedArray | Uint16Array";
  } else if constexpr (std::is_same_v<T, Notice::Value>) {
    return "number | string | string[]";
  } else if constexpr (Coefficients<T> || TypedArray<T> || std::is_same_v<T, std::span<const uint8_t>>) {
    return numbersType<T>();
  } else if constexpr (kIsInstance<T, std::vector>) {
    return "Array<" + typeOf<typename T::value_type>() + ">";
  } else if constexpr (kIsInstance<T, std::map>) {
    return "Record<string, " + typeOf<typename T::mapped_type>() + ">";
  } else {
    T value{};
    Members members;
    const char* name = describe(value, members);
    interfaces()[name] = members.text;
    return name;
  }
}

struct Methods {
  std::string text;

  template <class Result, class... Parameters>
  static std::string signature(Result (* /*function*/)(Parameters...), const char* parameters) {
    return parameterList<Parameters...>(parameters) + ": " + typeOf<Result>();
  }

  // Only the function's type is used, so this program links without the core.
  template <auto function>
  void add(const std::string& name, const char* parameters) {
    text += "  " + name + signature(decltype(function){}, parameters) + ";\n";
  }
};

void printDeclarations() {
  Methods methods;
  listOperations(methods);
  interfaces()["Operations"] = methods.text;
  typeOf<InferenceRequest>();
  typeOf<InferenceResult>();
  std::cout << "// Generated by wasm/bindings/js/declarations.cpp.\n";
  for (const auto& [name, body] : interfaces())
    std::cout << "\nexport interface " << name << " {\n" << body << "}\n";
  std::cout << "\nexport type OnProgress = " << typeOf<decltype(Job::onProgress)>() << ";\n" << kModule;
}

}  // namespace
}  // namespace marrow::js

int main() {  // NOLINT(bugprone-exception-escape): that fails the build, as it should
  marrow::js::printDeclarations();
}
