import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.cli.CliSessionState;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.Driver;
import org.apache.hadoop.hive.ql.processors.CommandProcessor;
import org.apache.hadoop.hive.ql.processors.CommandProcessorFactory;
import org.apache.hadoop.hive.ql.processors.CommandProcessorResponse;
import org.apache.hadoop.hive.ql.session.SessionState;

/**
 * Hive's command line with JSON in place of its console, whose output has no types and cannot tell
 * NULL from the word, or a tab from the end of a column. Statements take the same path as there.
 *
 * <p>Each line of input is a Request, and gets a Reply on one line. The end of input ends the shell.
 */
public final class HiveShell {
  /** A statement for a session, which starts on first use. Without a statement, it ends the session. */
  record Request(long session, String statement) {}

  record Column(String name, String type) {}

  /** Values are text, or Base64 for BINARY. */
  record Reply(String error, List<Column> columns, List<List<String>> rows) {
    static final Reply DONE = new Reply(null, null, null);

    static Reply failure(String error) {
      return new Reply(error, null, null);
    }
  }

  private final Map<Long, SessionState> sessions = new HashMap<>();

  public static void main(String[] args) throws Exception {
    var replies = new PrintStream(System.out, true, StandardCharsets.UTF_8);
    System.setOut(System.err); // Hive prints its progress there.
    var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    var json = new ObjectMapper();
    var shell = new HiveShell();
    for (String line; (line = requests.readLine()) != null; ) {
      Reply reply;
      try {
        reply = shell.serve(json.readValue(line, Request.class));
      } catch (Exception | LinkageError | StackOverflowError e) {
        e.printStackTrace();
        reply = Reply.failure(e.toString());
      }
      replies.println(json.writeValueAsString(reply));
    }
    System.exit(0);
  }

  private Reply serve(Request request) throws Exception {
    SessionState session = sessions.computeIfAbsent(request.session(), id -> startSession());
    SessionState.setCurrentSessionState(session);
    if (request.statement() == null) {
      CommandProcessorFactory.clean(session.getConf());
      sessions.remove(request.session()).close();
      return Reply.DONE;
    }
    String statement = request.statement().trim();
    String[] words = statement.split("\\s+");
    CommandProcessor processor = CommandProcessorFactory.get(words, session.getConf());
    if (!(processor instanceof Driver driver)) {
      return outcome(processor.run(statement.substring(words[0].length()).trim()));
    }
    try {
      Reply outcome = outcome(driver.run(statement));
      return outcome.error() == null ? results(driver) : outcome;
    } finally {
      driver.close();
    }
  }

  private static SessionState startSession() {
    var conf = new HiveConf(SessionState.class);
    // This formatter hands over each row as values, where the default joins them with tabs.
    conf.set("list.sink.output.formatter", "org.apache.hadoop.hive.serde2.thrift.ThriftFormatter");
    conf.setInt("list.sink.output.protocol", 5);
    var session = new CliSessionState(conf);
    session.out = session.info = session.err = System.err;
    return SessionState.start(session);
  }

  private static Reply outcome(CommandProcessorResponse response) {
    int code = response.getResponseCode();
    return code == 0 ? Reply.DONE : Reply.failure(response.getErrorMessage() + " (code " + code + ")");
  }

  private static Reply results(Driver driver) throws Exception {
    if (!driver.isFetchingTable()) {
      return Reply.DONE;
    }
    var columns = new ArrayList<Column>();
    for (FieldSchema field : driver.getSchema().getFieldSchemas()) {
      columns.add(new Column(field.getName(), field.getType()));
    }
    var rows = new ArrayList<List<String>>();
    for (var batch = new ArrayList<Object>(); driver.getResults(batch); batch.clear()) {
      for (Object row : batch) {
        rows.add(Arrays.stream((Object[]) row).map(HiveShell::text).toList());
      }
    }
    return new Reply(null, columns, rows);
  }

  private static String text(Object value) {
    if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    }
    return value == null ? null : value.toString();
  }
}
