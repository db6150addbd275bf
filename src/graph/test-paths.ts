const testFolder = /(^|\/)(tests?|__tests?__|specs?|e2e|testdata|fixtures|__fixtures__|__mocks__)\//;
const testName = /([._-](test|spec|test-d)\.\w+|(^|\/)(test_[^/]*\.py|conftest\.py|tests\.(py|rs)))$/;

/** Whether a file is test code, by the conventions of the supported languages. */
export function isTestPath(path: string): boolean {
  return testFolder.test(path) || testName.test(path);
}
