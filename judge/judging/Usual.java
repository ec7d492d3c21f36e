import java.io.*;
import java.math.BigInteger;
import java.util.*;

/** Uses the classes that most solutions do, so that they get into the class-data archive. */
public class Usual {
    public static void main(String[] args) throws IOException {
        Scanner in = new Scanner(new ByteArrayInputStream("1 2 a\n".getBytes()));
        String line = in.nextInt() + " " + in.nextLong() + in.next() + in.nextLine();
        new StringTokenizer(new BufferedReader(new InputStreamReader(System.in)).readLine() + line);
        Map<Integer, List<Integer>> lists = new TreeMap<>((a, b) -> b - a);
        Collections.sort(lists.computeIfAbsent(1, key -> new ArrayList<>()));
        new PrintWriter(System.out).printf("%d %.2f%n", new BigInteger("1"), 0.5).flush();
    }
}
