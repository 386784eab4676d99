/** `.ci/run` installs every program that a test needs, so there a skip means that something is wrong. */
export default class FailOnSkip {
  hasSkipped = false;

  onTestEnd(_test, { status }) {
    this.hasSkipped ||= status === 'skipped';
  }

  onEnd() {
    return this.hasSkipped && process.env.ROWLOOM_TEST_NO_SKIPS ? { status: 'failed' } : undefined;
  }
}
