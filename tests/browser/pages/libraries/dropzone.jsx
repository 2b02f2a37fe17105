import { useDropzone } from 'react-dropzone';
import { mount } from './mount.jsx';

function Zone({ name, hasInput }) {
  const onDrop = (files) =>
    (window.state = () => Promise.all(files.map(async (file) => [name, file.name, file.type, await file.text()])));
  const { getRootProps, getInputProps } = useDropzone({ onDrop, accept: { 'text/csv': [] } });
  return (
    <div {...getRootProps()}>
      {hasInput && <input {...getInputProps()} />}
      <p>{name}</p>
    </div>
  );
}

mount(
  <>
    <Zone name="Drop or pick" hasInput />
    <Zone name="Drop only" />
  </>,
);
