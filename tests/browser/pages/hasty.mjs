/** A page that is so busy as it is left that the next document is there before any timer has had its turn. */
export const hasty = (next) => `<a href="${next}">Home</a><button onclick="location = '${next}'">Leave</button>
  <form action="${next}"><input aria-label="Search"><button>Go</button></form>
  <select onchange="location = '${next}'"><option>Here<option>There</select>
  <input aria-label="Jump" oninput="location = '${next}'"><script>
    const work = () => { for (const end = Date.now() + 300; Date.now() < end; ); };
    onbeforeunload = () => void (window.scheduler ? scheduler.postTask(work, { priority: 'user-blocking' }) : setTimeout(work));
  </script>`;

/** Each with what its result must hold. */
export const LEAVING_ACTS = [
  ['wu_click', { text: 'Home' }, { clicked: 'a' }],
  ['wu_click', { text: 'Go' }, { clicked: 'button' }],
  ['wu_click', { text: 'Leave', modifiers: ['Shift'] }, { clicked: 'button' }],
  ['wu_press_key', { selector: 'a', key: 'Enter' }, { pressed: 'Enter' }],
  ['wu_type', { selector: 'form input', text: 'a', submit: true }, { submitted: true }],
  ['wu_select_option', { selector: 'select', values: ['There'] }, { selected: ['There'] }],
];
