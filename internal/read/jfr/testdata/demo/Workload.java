package demo;

import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongUnaryOperator;
import jdk.jfr.Recording;

/**
 * Records itself while it computes, allocates, leaks and waits for locks.
 * Only sample events are on, so the recording says nothing about the machine.
 *
 * <p>Usage: java Workload.java FILE MILLISECONDS CHUNKS [EVENT...]
 */
public final class Workload {
    record Link(Link next, long[] payload) {}

    static Link leaked;
    static volatile Object scratch;
    static final ReentrantLock LOCK = new ReentrantLock();

    static long mix(long x) {
        return x * 6364136223846793005L + (x >>> 7);
    }

    static void spin(LongUnaryOperator step) {
        long x = 1;
        for (long end = System.nanoTime() + 4_000_000; System.nanoTime() < end; ) {
            for (int i = 0; i < 20_000; i++) {
                x = step.applyAsLong(x);
            }
            scratch = new String[2000 + (int) (x & 255)];
        }
    }

    static synchronized void underMonitor() {
        spin(Workload::mix);
        leaked = new Link(leaked, new long[16 * 1024]);
    }

    static void underLock() {
        LOCK.lock();
        try {
            spin(Workload::mix);
        } finally {
            LOCK.unlock();
        }
    }

    static void contend(long millis) throws InterruptedException {
        long end = System.nanoTime() + millis * 1_000_000;
        Thread[] threads = new Thread[4];
        for (int i = 0; i < threads.length; i++) {
            Runnable task = i < 2 ? Workload::underMonitor : Workload::underLock;
            threads[i] = new Thread(() -> {
                while (System.nanoTime() < end) {
                    task.run();
                }
            });
            threads[i].start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }

    public static void main(String[] args) throws Exception {
        try (Recording recording = new Recording()) {
            recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(10));
            recording.enable("jdk.JavaMonitorEnter").withThreshold(Duration.ofMillis(1)).withStackTrace();
            recording.enable("jdk.ThreadPark").withThreshold(Duration.ofMillis(1)).withStackTrace();
            recording.enable("jdk.ObjectAllocationInNewTLAB").withStackTrace();
            recording.enable("jdk.ObjectAllocationOutsideTLAB").withStackTrace();
            recording.enable("jdk.OldObjectSample").with("cutoff", "infinity").withStackTrace();
            for (int i = 3; i < args.length; i++) {
                recording.enable(args[i]).withStackTrace();
            }
            recording.start();
            for (int chunks = Integer.parseInt(args[2]); chunks > 0; chunks--) {
                contend(Long.parseLong(args[1]));
                if (chunks > 1) {
                    // Starting another recording ends the chunk.
                    try (Recording other = new Recording()) {
                        other.start();
                    }
                }
            }
            System.gc();
            recording.stop();
            recording.dump(Path.of(args[0]));
        }
    }
}
