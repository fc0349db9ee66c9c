#pragma once

#include <coroutine>
#include <exception>
#include <new>
#include <optional>
#include <utility>

namespace marrow {

// The result of a coroutine. It starts at once, and runs until it ends or awaits an inference request. What
// it takes by reference must outlive it, as the arguments in `co_await f(...)` do.
template <class T>
class [[nodiscard]] Task {
 public:
  // NOLINTBEGIN(readability-identifier-naming): the language fixes these names.
  struct promise_type {
    struct ResumeCaller : std::suspend_always {
      std::coroutine_handle<> caller;
      std::coroutine_handle<> await_suspend(std::coroutine_handle<> /*ended*/) noexcept { return caller; }
    };

    std::optional<T> value;
    std::exception_ptr error;
    std::coroutine_handle<> caller = std::noop_coroutine();

    // A frame may hold Eigen's vectorised types, and WASM's allocator aligns only to 8 bytes.
    static constexpr std::align_val_t kAlignment{16};
    static void* operator new(size_t size) { return ::operator new(size, kAlignment); }
    static void operator delete(void* frame) { ::operator delete(frame, kAlignment); }

    Task get_return_object() { return Task(std::coroutine_handle<promise_type>::from_promise(*this)); }
    std::suspend_never initial_suspend() { return {}; }
    ResumeCaller final_suspend() noexcept { return {{}, caller}; }
    void return_value(T result) { value.emplace(std::move(result)); }
    void unhandled_exception() { error = std::current_exception(); }
  };

  [[nodiscard]] bool await_ready() const { return handle_.done(); }
  void await_suspend(std::coroutine_handle<> caller) { handle_.promise().caller = caller; }
  T await_resume() { return result(); }
  // NOLINTEND(readability-identifier-naming)

  Task(Task&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  ~Task() {
    if (handle_) handle_.destroy();
  }

  // Call once, when the coroutine has ended. Throws what it threw.
  T result() {
    promise_type& promise = handle_.promise();
    if (promise.error) std::rethrow_exception(promise.error);
    return std::move(promise.value).value();  // NOLINT(bugprone-unchecked-optional-access)
  }

 private:
  explicit Task(std::coroutine_handle<promise_type> handle) : handle_(handle) {}

  std::coroutine_handle<promise_type> handle_;
};

}  // namespace marrow
