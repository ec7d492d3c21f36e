// Starts a solution's class, and writes the call stacks of its running threads to a file every few
// milliseconds, so that the samples outlast a run that is killed.
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Method;

public class JudgeSampler extends java.lang.Thread {
    private static final int DEPTH = 32, INTERVAL_MS = 5;
    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();

    public static void main(String[] args) throws Exception {
        Class<?> solution = Class.forName(args[0], false, ClassLoader.getSystemClassLoader());
        Method main = solution.getMethod("main", String[].class);
        main.setAccessible(true);
        JudgeSampler sampler = new JudgeSampler();
        sampler.setDaemon(true);
        sampler.start();
        main.invoke(null, (Object) java.util.Arrays.copyOfRange(args, 1, args.length));
    }

    @Override
    public void run() {
        try (FileOutputStream samples = new FileOutputStream("judge-samples", true)) {
            while (true) {
                sleep(INTERVAL_MS);
                samples.write(stacks().getBytes("UTF-8"));
            }
        } catch (IOException | InterruptedException stop) {
            return;
        }
    }

    private String stacks() {
        StringBuilder text = new StringBuilder();
        for (ThreadInfo thread : threads.getThreadInfo(threads.getAllThreadIds(), DEPTH)) {
            if (thread == null || thread.getThreadState() != State.RUNNABLE) continue;
            StackTraceElement[] frames = thread.getStackTrace();
            // The runtime's own threads count as running while they wait in its code.
            boolean waits = frames.length == 0 || frames[0].getClassName().startsWith("java.lang.ref.");
            if (waits || thread.getThreadName().equals(getName())) continue;
            text.append("Stack\n");
            for (StackTraceElement frame : frames) {
                text.append("  File \"").append(frame.getFileName());
                text.append("\", line ").append(frame.getLineNumber()).append('\n');
            }
        }
        return text.toString();
    }
}
