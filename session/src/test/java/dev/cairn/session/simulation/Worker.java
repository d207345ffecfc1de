package dev.cairn.session.simulation;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.LockSupport;

/** A thread that runs one simulated task at a time, and only in its turn. Jobs share them, since starting one is slow. */
final class Worker extends Thread {
    private static final Deque<Worker> IDLE = new ConcurrentLinkedDeque<>();

    private volatile boolean hasTurn;
    private Scheduler.Task task;

    private Worker() {
        super("simulated-task");
        setDaemon(true);
    }

    static Worker take(Scheduler.Task task) {
        Worker worker = IDLE.poll();
        if (worker == null) {
            worker = new Worker();
            worker.start();
        }
        worker.task = task;
        return worker;
    }

    static Scheduler.Task currentTask() {
        return ((Worker) currentThread()).task;
    }

    /** Only after the job, whose sessions may have marked the thread with thread-locals. */
    void release() {
        task = null;
        IDLE.push(this);
    }

    void giveTurn() {
        hasTurn = true;
        LockSupport.unpark(this);
    }

    /** An interrupt stays pending. */
    void awaitTurn() {
        boolean interrupted = interrupted();
        while (!hasTurn) {
            LockSupport.park();
        }
        hasTurn = false;
        if (interrupted) {
            interrupt();
        }
    }

    @Override
    public void run() {
        while (true) {
            awaitTurn();
            interrupted();
            task.run();
        }
    }
}
