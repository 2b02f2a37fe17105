// Layout faults, and what only looks like one. The element at fault stands on the line that has `data-at`.

const TEXT = 'A fine black tea from the gardens of the upper valley, picked in the second flush';
const SQUARE = '/square.png';

/** Each is its kind, its markup, its styles, and the part of the rule that has to be named. */
export const FAULTS = {
  'a fixed width': ['overflow', '<div className="hero" data-at>Tea</div>', '.hero { width: 600px }', 'width: 600px'],
  'a min-width inside a flex item': [
    'overflow',
    '<div className="row"><section>\n<div className="chart" data-at>Sales</div></section></div>',
    '.row { display: flex }\n.chart { min-width: 520px }',
    'min-width: 520px',
  ],
  'full width and padding': [
    'overflow',
    '<div className="band" data-at>Tea</div>',
    '.band { width: 100%; padding: 24px }',
    'width: 100%',
  ],
  'a row that does not wrap': [
    'overflow',
    '<nav className="links" data-at>\n{[1, 2, 3, 4, 5].map((n) => <a key={n} href="#a">Gardens-of-the-valley</a>)}</nav>',
    '.links { display: flex; white-space: nowrap }',
    'white-space: nowrap',
  ],
  'fixed grid columns': [
    'overflow',
    '<div className="cards" data-at>\n<p>A</p><p>B</p><p>C</p></div>',
    '.cards { display: grid; grid-template-columns: 200px 200px 200px }',
    'grid-template-columns',
  ],
  'a long word': ['overflow', `<p data-at>${'abcdefghij'.repeat(12)}</p>`, ''],
  'a negative margin': [
    'overflow',
    '<div className="bleed" data-at>Tea</div>',
    '.bleed { margin-right: -40px }',
    'margin-right: -40px',
  ],
  'a placed ornament': [
    'overflow',
    '<i className="blob" data-at />',
    '.blob { position: absolute; right: -30px; width: 80px; height: 80px }',
    'right: -30px',
  ],
  'a wide table': [
    'overflow',
    '<table data-at><tbody>\n<tr>{[1, 2, 3, 4, 5, 6].map((n) => <td key={n}>Darjeeling_{n}0000</td>)}</tr></tbody></table>',
    '',
  ],
  'a narrow button': [
    'cut-text',
    '<button className="save" data-at>Save all the changes</button>',
    '.save { width: 60px; overflow: hidden; white-space: nowrap }',
    'width: 60px',
  ],
  'a low card': [
    'cut-text',
    `<div className="card">\n<p data-at>${TEXT}</p></div>`,
    '.card { width: 200px; height: 44px; overflow: hidden }',
    'height: 44px',
  ],
  'an ellipsis on a flex box': [
    'cut-text',
    `<div className="title" data-at>${TEXT}</div>`,
    '.title { display: flex; max-width: 150px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }',
    'max-width: 150px',
  ],
  'a page that hides its overflow': [
    'cut-text',
    `<h1 data-at>${TEXT}</h1>`,
    'body { overflow-x: hidden }\nh1 { white-space: nowrap }',
  ],
  'buttons pulled together': [
    'overlap',
    '<button>Keep all</button>\n<button className="drop" data-at>Drop all</button>',
    '.drop { margin-left: -20px }',
    'margin-left: -20px',
  ],
  'a button placed on a link': [
    'overlap',
    '<a href="#a">Read the terms</a>\n<button className="close" data-at>Close</button>',
    '.close { position: absolute; left: 80px }',
    'left: 80px',
  ],
  'an unseen overlay': [
    'covered',
    '<button>Buy</button>\n<div className="veil" data-at />',
    '.veil { position: fixed; inset: 0; opacity: 0; background: black }',
    'position: fixed',
  ],
  'a fixed header with no room': [
    'covered',
    '<header data-at>Shop</header>\n<button>Buy</button><div style={{ height: 2000 }} />',
    'header { position: fixed; top: 0; left: 0; right: 0; height: 60px; background: white }',
    'position: fixed',
  ],
  'a fixed footer over the end': [
    'covered',
    '<div style={{ height: 2000 }} /><button>Send</button>\n<footer data-at>Shop</footer>',
    'footer { position: fixed; bottom: 0; left: 0; right: 0; height: 60px; background: white }',
    'position: fixed',
  ],
  'a missing image': ['broken-image', '<img src="/gone.png" alt="Leaves" data-at />', ''],
  'a squeezed image': [
    'stretched-image',
    `<img className="cover" src="${SQUARE}" alt="Leaves" data-at />`,
    '.cover { width: 300px; height: 100px }',
    'height: 100px',
  ],
};

const slides = `{[1, 2, 3, 4].map((n) => <div key={n} className="slide">${TEXT} <button>Buy</button></div>)}`;

export const NO_FAULTS = {
  'a carousel that shows a part of its next slide': [
    `<div className="view"><div className="track">${slides}</div></div>`,
    '.view { overflow: hidden }\n.track { display: flex }\n.slide { flex: 0 0 80% }',
  ],
  'a carousel at its end': [
    `<div className="view"><div className="track">${slides}</div></div>`,
    '.view { overflow: hidden }\n.track { display: flex; transform: translateX(-220%) }\n.slide { flex: 0 0 80% }',
  ],
  'a table that scrolls': [
    `<div className="wrap"><table><tbody><tr><td>${TEXT}</td></tr></tbody></table></div>`,
    '.wrap { overflow: auto; white-space: nowrap }',
  ],
  'a sticky header': [
    '<header><button>Menu</button></header><button ref={() => setTimeout(() => scrollTo(0, 50))}>Buy</button><div style={{ height: 2000 }} />',
    'header { position: sticky; top: 0; height: 60px; background: white }',
  ],
  'a fixed header that the page has scrolled under': [
    '<header>Shop</header><button ref={() => setTimeout(() => scrollTo(0, 70))}>Buy</button><div style={{ height: 2000 }} />',
    'header { position: fixed; top: 0; left: 0; right: 0; height: 60px; background: white }\nbody { padding-top: 70px }',
  ],
  'a closed drawer': [
    `<aside><button>Close</button>${TEXT}</aside><button>Buy</button>`,
    'aside { position: fixed; top: 0; right: 0; width: 300px; transform: translateX(100%) }',
  ],
  'text for screen readers': [
    `<span className="unseen">${TEXT}</span><a className="skip" href="#a">Skip</a>`,
    '.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; white-space: nowrap }\n.skip { position: absolute; left: -9999px }',
  ],
  'an ellipsis and a clamp': [
    `<p className="one">${TEXT}</p><p className="two">${TEXT}</p>`,
    'p { width: 100px; overflow: hidden }\n.one { white-space: nowrap; text-overflow: ellipsis }\n.two { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 2 }',
  ],
  'an open dialog': [
    '<button>Buy</button><div className="shade"><div><button>Yes</button></div></div>',
    '.shade { position: fixed; inset: 0; background: #0008 }',
  ],
  'a pop-up with no role': [
    '<button>Buy</button><div className="list"><button>Assam</button></div>',
    '.list { position: absolute; top: 0; width: 200px; height: 80px; background: white; box-shadow: 0 2px 8px gray }',
  ],
  'an open drawer and its shade': [
    '<main><button>Buy</button><nav>Shop</nav><button className="far">Sell</button><div /></main>',
    'main { position: relative }\n.far { margin-left: 200px }\nnav { position: fixed; top: 0; left: 0; width: 150px; height: 100%; background: white; z-index: 1 }\nmain div { position: absolute; inset: 0; background: black; opacity: 0.2 }',
  ],
  'a button inside a field': ['<input /><button>x</button>', 'input { height: 30px }\nbutton { margin-left: -30px }'],
  'a cropped image': [`<img src="${SQUARE}" alt="" />`, 'img { width: 300px; height: 100px; object-fit: cover }'],
};
