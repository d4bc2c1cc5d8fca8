// Look up each line of standard input with libmythes. Arguments: the index and the data file.
// A meaning is printed as the word, its heading and its synonyms, separated by tabs.

#include <cstdio>
#include <iostream>
#include <string>

#include <mythes.hxx>

int main(int, char** arguments) {
    MyThes thesaurus(arguments[1], arguments[2]);
    for (std::string word; std::getline(std::cin, word);) {
        mentry* meanings;
        int count = thesaurus.Lookup(word.c_str(), word.size(), &meanings);
        for (int m = 0; m < count; m++) {
            std::cout << word << '\t' << meanings[m].defn;
            for (int s = 0; s < meanings[m].count; s++) std::cout << '\t' << meanings[m].psyns[s];
            std::cout << '\n';
        }
        thesaurus.CleanUpAfterLookup(&meanings, count);
    }
}
