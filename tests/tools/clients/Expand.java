// Load a synonyms file with Solr's parser, and print the readings of each query on standard input.
// Arguments: the file, and the tokenizer, which is "standard" or "whitespace".

import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.core.WhitespaceTokenizer;
import org.apache.lucene.analysis.standard.StandardTokenizer;
import org.apache.lucene.analysis.synonym.*;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.util.graph.GraphTokenStreamFiniteStrings;

public class Expand {
    public static void main(String[] args) throws Exception {
        Analyzer analyzer = new Analyzer() {
            protected TokenStreamComponents createComponents(String field) {
                boolean standard = args[1].equals("standard");
                Tokenizer words = standard ? new StandardTokenizer() : new WhitespaceTokenizer();
                return new TokenStreamComponents(words, new LowerCaseFilter(words));
            }
        };
        SolrSynonymParser parser = new SolrSynonymParser(true, true, analyzer);
        parser.parse(Files.newBufferedReader(Path.of(args[0])));
        SynonymMap synonyms = parser.build();

        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (String query : new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\n")) {
            List<String> readings = new ArrayList<>();
            try (TokenStream graph = new SynonymGraphFilter(analyzer.tokenStream("", query), synonyms, true)) {
                Iterator<TokenStream> paths = new GraphTokenStreamFiniteStrings(graph).getFiniteStrings();
                while (paths.hasNext()) {
                    readings.add(text(paths.next()));
                }
            }
            out.println(String.join("\t", readings));
        }
    }

    static String text(TokenStream path) throws IOException {
        CharTermAttribute term = path.addAttribute(CharTermAttribute.class);
        List<String> words = new ArrayList<>();
        for (path.reset(); path.incrementToken(); ) {
            words.add(term.toString());
        }
        return String.join(" ", words);
    }
}
