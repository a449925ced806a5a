// The thread pool that GServer-v2 expects of its GS2 compiler. MIT OR Apache-2.0.

#ifndef GS2COMPILER_CONTEXTTHREADPOOL_H
#define GS2COMPILER_CONTEXTTHREADPOOL_H

#include <condition_variable>
#include <cstddef>
#include <future>
#include <mutex>
#include <optional>
#include <queue>
#include <thread>
#include <utility>
#include <vector>

// Runs jobs on workers that each have a `Job::thread_context`. `CallbackThreadJob` is such a job.
template <typename Job> class CustomThreadPool {
    using Context = typename Job::thread_context;
    using Result = typename Job::result_type;

public:
    explicit CustomThreadPool(size_t workers) {
        for (size_t i = 0; i < workers; i++) workers_.emplace_back([this] { work(); });
    }

    // Waits for every job that was queued.
    ~CustomThreadPool() {
        {
            const std::lock_guard<std::mutex> lock(mutex_);
            is_closing_ = true;
        }
        changed_.notify_all();
        for (std::thread &worker : workers_) worker.join();
    }

    // A pool with no workers does the job before this returns.
    std::future<Result> queue(Job job) {
        Task task{std::move(job), {}};
        std::future<Result> result = task.promise.get_future();
        if (workers_.empty()) {
            Context context;
            task.job.run(context, task.promise);
        } else {
            const std::lock_guard<std::mutex> lock(mutex_);
            tasks_.push(std::move(task));
            changed_.notify_one();
        }
        return result;
    }

private:
    struct Task {
        Job job;
        std::promise<Result> promise;
    };

    void work() {
        Context context;
        while (std::optional<Task> task = next_task()) task->job.run(context, task->promise);
    }

    std::optional<Task> next_task() {
        std::unique_lock<std::mutex> lock(mutex_);
        changed_.wait(lock, [this] { return is_closing_ || !tasks_.empty(); });
        if (tasks_.empty()) return std::nullopt;
        Task task = std::move(tasks_.front());
        tasks_.pop();
        return task;
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::queue<Task> tasks_;
    bool is_closing_ = false;
    std::vector<std::thread> workers_;
};

#endif
