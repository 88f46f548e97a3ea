import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.store.ByteBuffersDirectory;
import org.apache.lucene.util.QueryBuilder;

/** Retrieval DOCUMENTS QUERIES prints Lucene's top-100 BM25 queries a second, in the best of several passes. */
public class Retrieval {
  private static final Analyzer ANALYZER = new EnglishAnalyzer();
  private static final long LEAST_NANOS = 8_000_000_000L;
  private static final int LEAST_PASSES = 3;

  public static void main(String[] args) throws Exception {
    IndexSearcher searcher = index(Path.of(args[0]));
    var searches = new ArrayList<Callable<Object>>();
    for (String text : Files.readAllLines(Path.of(args[1]))) {
      searches.add(() -> {
        var query = new QueryBuilder(ANALYZER).createBooleanQuery("text", text);
        return query == null ? null : searcher.search(query, 100);
      });
    }
    var pool = Executors.newWorkStealingPool();
    long warm = System.nanoTime() + LEAST_NANOS; // the JIT needs seconds
    long shortest = Long.MAX_VALUE;
    for (int pass = 0; pass < LEAST_PASSES || System.nanoTime() < warm; pass++) {
      long start = System.nanoTime();
      for (var search : pool.invokeAll(searches)) {
        search.get();
      }
      shortest = Math.min(shortest, System.nanoTime() - start);
    }
    System.out.println(searches.size() / (shortest / 1e9));
  }

  /** Builds one segment in memory, which is what Lucene searches fastest. */
  private static IndexSearcher index(Path documents) throws IOException {
    var writer = new IndexWriter(new ByteBuffersDirectory(), new IndexWriterConfig(ANALYZER));
    for (String text : Files.readAllLines(documents)) {
      var document = new Document();
      document.add(new TextField("text", text, Field.Store.NO));
      writer.addDocument(document);
    }
    writer.forceMerge(1);
    return new IndexSearcher(DirectoryReader.open(writer));
  }
}
