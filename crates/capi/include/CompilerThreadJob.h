// A job for `CustomThreadPool`, with a compiler at hand. MIT OR Apache-2.0.

#ifndef GS2COMPILER_COMPILERTHREADJOB_H
#define GS2COMPILER_COMPILERTHREADJOB_H

#include "GS2Context.h"

#include <functional>
#include <future>
#include <utility>

// Calls a function on a worker's thread.
class CallbackThreadJob {
public:
    // What each worker keeps between its jobs.
    struct thread_context {
        GS2Context gs2context;
    };
    using result_type = CompilerResponse;
    // It may leave the promise alone if nobody waits for the result.
    using callback_type = std::function<void(thread_context &, std::promise<result_type> &)>;

    CallbackThreadJob(callback_type callback) : callback_(std::move(callback)) {}

    void run(thread_context &context, std::promise<result_type> &promise) { callback_(context, promise); }

private:
    callback_type callback_;
};

#endif
