import { QueryClient } from '@tanstack/react-query';
import axios from 'axios';
import { request } from 'graphql-request';
import ky from 'ky';

Object.assign(window, { axios, ky, graphql: request, QueryClient, ready: true });
