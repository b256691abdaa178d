// The reader's half of KoreanSearch. The index has every beginning of a word, so taking off an
// ending that only looks like a particle (정밀도) still finds the word.
const PARTICLES =
  /(?<=[가-힣]{2})(?:(?:에서|에게|으로|부터|까지|보다|처럼|[에로와과])[는도의만]?|이란|이라는|입니다|[은는이가의도만란])$|(?<=[가-힣])[을를]$/;
const ONLY_PARTICLE = /^(?:에서|으로|이란|[은는이가을를의에로와과도만란])$/;

var splitQuery = (query) =>
  query
    .normalize("NFC")
    .split(/\s+/)
    .flatMap((chunk) =>
      (chunk.match(/[가-힣]+|(?:(?![가-힣])[\p{L}\p{N}_])+/gu) ?? [])
        // The 는 of LSTM는 comes out as a word of its own.
        .filter((word, place) => place === 0 || !ONLY_PARTICLE.test(word))
        .map((word) => word.replace(PARTICLES, "")),
    );

// Sphinx treats words of under three letters as optional, and most Korean nouns have two.
// Here a page must have every word, and comes first if its title has them.
const searchTerms = Search.performTermsSearch;
Search.performTermsSearch = (words, excluded) => {
  const [PAGE, TITLE, SCORE] = [0, 1, 4];
  const hits = [...words].flatMap((word) =>
    searchTerms(new Set([word]), excluded).map((hit) => {
      hit[SCORE] += hit[TITLE].toLowerCase().includes(word) ? Scorer.title : 0;
      return hit;
    }),
  );
  return [...new Set(hits.map((hit) => hit[PAGE]))]
    .map((page) => hits.filter((hit) => hit[PAGE] === page))
    .filter((found) => found.length === words.size)
    .map((found) => {
      found[0][SCORE] = found.reduce((sum, hit) => sum + hit[SCORE], 0);
      return found[0];
    });
};

// An excerpt is fetched from its page, which a browser forbids for a site opened from disk.
DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = location.protocol !== "file:";

// Sphinx's Korean catalogue has this message blank.
Documentation.TRANSLATIONS["Search finished, found one page matching the search query."] = [
  "${resultCount}곳을 찾았습니다.",
];
