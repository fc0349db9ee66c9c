// The WASM module's one class. web/worker/core.ts gives it a typed method for each operation.
#include <emscripten/bind.h>

#include "bindings/js/operations.h"
#include "bindings/js/values.h"
#include "gltf/limits.h"

namespace marrow::js {
namespace {

// An opened model, and the call that is running on it. Each method returns a `Step` of declarations.cpp.
class ModelHandle {
 public:
  val open(const val& file, const val& notices, const val& onProgress) {
    return step([&] {
      fromJs(onProgress, onProgress_);
      model_ = std::make_unique<Model>(argument<ModelFile>(file), argument<Model::HostNotices>(notices));
      return val::undefined();
    });
  }

  val call(const std::string& name, const val& arguments);

  val resume(const val& result) {
    return step([&] {
      job_.resume(argument<InferenceResult>(result));
      return finishTask();
    });
  }

  template <auto function>
  val invoke(const val& arguments) {
    return invokeWith(function, arguments);
  }

 private:
  template <class T>
  static T argument(const val& source) {
    T value{};
    fromJs(source, value);
    return value;
  }

  template <class Parameter>
  decltype(auto) argumentFor(const val& arguments, int index) {
    if constexpr (std::is_same_v<Parameter, Job&>) {
      return (job_);
    } else if constexpr (Supplied<Parameter>) {
      return (*model_);
    } else {
      return argument<std::decay_t<Parameter>>(arguments[index]);
    }
  }

  // The parameters that the binding supplies come first.
  template <class Result, class... Parameters>
  val invokeWith(Result (*function)(Parameters...), const val& arguments) {
    constexpr int supplied = (int{Supplied<Parameters>} + ...);
    return [&]<size_t... index>(std::index_sequence<index...>) {
      return finish(function(argumentFor<Parameters>(arguments, int{index} - supplied)...));
    }(std::index_sequence_for<Parameters...>());
  }

  template <class Result>
  val finish(const Result& result) {
    return toJs(result);
  }

  val finish(Task<Rig> task) {
    task_ = std::make_unique<Task<Rig>>(std::move(task));
    return finishTask();
  }

  val finishTask() {
    return job_.inference.request() != nullptr ? val::undefined() : toJs(std::exchange(task_, {})->result());
  }

  // An exception that left WASM would leak its stack.
  [[nodiscard]] val step(const std::function<val()>& action) const {
    Writer outcome;
    const auto fail = [&](const Error& error) {
      outcome.field("code", error.code())
          .field("message", std::string(error.what()))
          .field("reason", error.reason());
    };
    try {
      const val value = action();
      if (const InferenceRequest* request = job_.inference.request()) {
        outcome.field("request", *request);
      } else {
        outcome.object.set("value", value);
      }
    } catch (const Error& error) {
      fail(error);
    } catch (const Json::exception& error) {
      const std::string what = error.what();
      fail(damaged("its JSON is not valid glTF (" + what.substr(what.find("] ") + 2) + ")"));
    } catch (const std::bad_alloc&) {
      fail({"OUT_OF_MEMORY", "There is not enough memory for it. Decimate it first."});
    }
    return outcome.object;
  }

  std::unique_ptr<Model> model_;
  decltype(Job::onProgress) onProgress_;
  Job job_;
  std::unique_ptr<Task<Rig>> task_;  // while it waits for a network
};

struct Operations {
  std::map<std::string, val (ModelHandle::*)(const val& arguments)> byName;

  Operations() { listOperations(*this); }

  template <auto function>
  void add(const char* name, const char* /*parameters*/) {
    byName[name] = &ModelHandle::invoke<function>;
  }
};

const Operations& operations() {
  static const Operations all;
  return all;
}

val ModelHandle::call(const std::string& name, const val& arguments) {
  task_.reset();
  job_ = {};
  job_.onProgress = onProgress_;
  return step([&] { return (this->*operations().byName.at(name))(arguments); });
}

val operationNames() {
  val names = val::array();
  for (const auto& [name, operation] : operations().byName) names.call<void>("push", name);
  return names;
}

}  // namespace

EMSCRIPTEN_BINDINGS(marrow) {
  emscripten::function("operationNames", &operationNames);
  emscripten::class_<ModelHandle>("ModelHandle")
      .constructor<>()
      .function("open", &ModelHandle::open)
      .function("call", &ModelHandle::call)
      .function("resume", &ModelHandle::resume);
}

}  // namespace marrow::js
