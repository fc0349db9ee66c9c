#pragma once

#include "pipeline/job.h"

namespace marrow {

// None, with a notice, if one of the task's networks fails. What ran before that then counts for nothing.
// `product` is what the task makes, and `fallback` what the caller then uses.
template <class T>
Task<std::optional<T>> unlessNetworkFails(Job& job, const char* product, const char* fallback, Task<T> task) {
  const Backend before = job.backend;
  try {
    co_return co_await task;
  } catch (const InferenceError& error) {
    job.backend = before;
    job.notices.emplace_back(error.notice).values.insert({{"product", product}, {"fallback", fallback}});
  }
  co_return std::nullopt;
}

}  // namespace marrow
