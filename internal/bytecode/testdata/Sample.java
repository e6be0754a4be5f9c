package demo;

import java.util.List;
import java.util.function.IntSupplier;

/**
 * Has an instruction of each operand layout that javac writes in a small method.
 *
 * <pre>javac --release 17 -d . Sample.java && javap -c -l -p -s demo/Sample.class > Sample.javap</pre>
 */
public abstract class Sample {
    static long total = 5_000_000_000L;
    private int count;

    abstract void withoutCode();

    synchronized int add(int n) {
        n += 1000;
        n--;
        return count += n * -100 + 30_000 / n + 70_000;
    }

    double add(double x) {
        return x * 2.5e-7 + 1.5f * (float) x;
    }

    static int dense(int n) {
        switch (n) {
            case -1: return 4;
            case 0: return 5;
            case 1: return 6;
            default: return 7;
        }
    }

    static int sparse(int n, int m) {
        switch (n + m) {
            case -1000: return 1;
            case 1000: return 2;
            default: return 3;
        }
    }

    Object allocate(int n) {
        Object[] all = {new long[n], new String[n], new int[n][2], new StringBuilder(), Sample[].class};
        return all[n] instanceof int[][] grid ? grid.clone() : "nul\0 \"é€😀\"\n";
    }

    int call(List<String> words) {
        int sum = 0;
        for (String word : words) {
            synchronized (this) {
                sum += ("<" + word + ">").length();
            }
        }
        IntSupplier größe = () -> count;
        return sum + größe.getAsInt();
    }
}
